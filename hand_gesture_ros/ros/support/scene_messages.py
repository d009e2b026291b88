"""Between a scene and the messages that carry one."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from geometry_msgs.msg import Pose, Vector3
from std_msgs.msg import Header

from hand_gesture_ros import msg
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import Side
from hand_gesture_ros.core.pointing import Pointing
from hand_gesture_ros.core.scene import Person, Scene
from hand_gesture_ros.core.skeleton import TRUNK_JOINTS, Skeleton
from hand_gesture_ros.ros.support.messages import (
    hand_from_message,
    hand_to_message,
    joint_points,
    packed,
    point,
    pose,
    skeleton_of,
    xyz,
)


def hands_to_message(scene: Scene, header: Header, frozen: bool = False) -> msg.Hands:
    return msg.Hands(
        header=header,
        hands=[hand_to_message(hand) for hand in scene.hands],
        people=[_person_to_message(person) for person in scene.people],
        up=_up_to_message(scene),
        frozen=frozen,
    )


def hands_from_message(message: msg.Hands) -> Scene:
    scene = people_from_message(message)
    scene.hands = [hand_from_message(hand) for hand in message.hands]
    if {hand.operator_id for hand in scene.hands} - {person.id for person in scene.people}:
        raise InputError("a Hands message is malformed: a hand's owner is not among its people")
    return scene


def people_to_message(scene: Scene, header: Header) -> msg.People:
    people = [_person_to_message(person) for person in scene.people]
    for person in people:
        person.hands = [_labelled(hand) for hand in scene.hands if hand.operator_id == person.id]
    return msg.People(header=header, up=_up_to_message(scene), people=people)


def people_from_message(message: msg.People | msg.Hands) -> Scene:
    """Without the hands."""
    people = [
        Person(
            person.id,
            xyz(person.position),
            _skeleton(person),
            is_operator=person.is_operator,
            pointing=_pointing(person.pointing[0]) if person.pointing else None,
        )
        for person in message.people
    ]
    up = message.up
    return Scene(people=people, up=xyz(up) if up.x or up.y or up.z else None)


def labelled_hands(message: msg.People) -> list[Hand]:
    return [_hand(hand, person.id) for person in message.people for hand in person.hands]


def _hand(message: msg.PersonHand, owner: int) -> Hand:
    turn = message.pose.orientation
    return Hand(
        xyz(message.pose.position),
        estimated=message.estimated,
        orientation=np.array((turn.x, turn.y, turn.z, turn.w)) if message.has_orientation else None,
        pinch=message.pinch if message.pinch >= 0 else None,
        curled=message.curled,
        side=_side(message.hand),
        track_id=message.track_id,
        operator_id=owner,
        label=message.label,
        confidence=message.confidence,
        active=message.active,
    )


def _side(number: int) -> Side:
    return Side(number) if number <= Side.RIGHT else Side.UNKNOWN


def _skeleton(person: msg.Person) -> Skeleton | None:
    skeleton = skeleton_of(person.joints, person.joint_confidences, person.id)
    if skeleton is None or not (person.trunk or person.roll):
        return skeleton
    if len(person.trunk) not in (0, len(TRUNK_JOINTS)) or not abs(person.roll) <= 360:
        raise InputError("a Person message is malformed: check its trunk and its roll")
    rows = [(p.x, p.y, p.z) if p.z else (np.nan,) * 3 for p in person.trunk]
    return replace(skeleton, trunk=np.array(rows) if rows else None, roll=person.roll)


def _pointing(message: msg.Pointing) -> Pointing:
    return Pointing(
        xyz(message.origin),
        xyz(message.direction),
        message.uncertainty,
        _side(message.hand),
        xyz(message.target) if message.has_target else None,
    )


def _pointing_to_message(pointing: Pointing) -> msg.Pointing:
    message = msg.Pointing(
        hand=int(pointing.side),
        origin=point(pointing.origin),
        direction=point(pointing.direction, Vector3),
        uncertainty=pointing.uncertainty,
    )
    if pointing.target is not None:
        message.has_target, message.target = True, point(pointing.target)
    return message


def _up_to_message(scene: Scene) -> Vector3:
    return Vector3() if scene.up is None else point(scene.up, Vector3)


def _person_to_message(person: Person) -> msg.Person:
    message = msg.Person(
        id=person.id, is_operator=person.is_operator, position=point(person.position)
    )
    if skeleton := person.skeleton:
        message.joints = joint_points(skeleton.points)
        message.joint_confidences = packed(skeleton.confidence)
        message.roll = float(skeleton.roll)
        if skeleton.trunk is not None:
            message.trunk = joint_points(skeleton.trunk)
    if person.pointing:
        message.pointing = [_pointing_to_message(person.pointing)]
    return message


def _labelled(hand: Hand) -> msg.PersonHand:
    place, turn = hand.position if hand.palm is None else hand.palm, hand.orientation
    return msg.PersonHand(
        track_id=hand.track_id,
        hand=int(hand.side),
        active=hand.active,
        label=hand.label,
        confidence=hand.confidence,
        pose=Pose(position=point(place)) if turn is None else pose(place, turn),
        estimated=hand.estimated,
        has_orientation=turn is not None,
        pinch=-1.0 if hand.pinch is None else hand.pinch,
        curled=hand.curled,
    )
