"""Fast DDS settings under which whole images arrive."""

import os
from pathlib import Path

_PROFILE, _OLD_PROFILE = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"


def config_folder() -> Path:
    from ament_index_python import get_package_share_directory

    return Path(get_package_share_directory("hand_gesture_ros")) / "config"


def transport_environment(own_camera: bool = False) -> dict[str, str]:
    """The variable that names our profile, unless the user has set Fast DDS up.

    Shared memory belongs to the sender, and only our own cameras make theirs large enough for an
    image. From any other, we ask for UDP, whose buffer is the receiver's.
    """
    set_up = any(map(os.environ.get, (_PROFILE, _OLD_PROFILE, "FASTDDS_BUILTIN_TRANSPORTS")))
    if set_up or any(Path().glob("DEFAULT_FAST*_PROFILES.xml")):
        return {}
    local = os.environ.get("ROS_LOCALHOST_ONLY") == "1"
    local |= os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST"
    name = f"fastdds_{'local' if local else 'network'}{'' if own_camera else '_udp'}.xml"
    # Kilted renamed the variable and warns of the old one. Distros are named in alphabetical order.
    variable = _PROFILE if os.environ.get("ROS_DISTRO", "") >= "kilted" else _OLD_PROFILE
    return {variable: str(config_folder() / name)}


def stay_on_this_host() -> None:
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    for variable in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(variable, None)
