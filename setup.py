"""Installs the core and the command line with pip, without ROS. CMake builds the ROS package."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import setup

# Not in setup.cfg: the generated message package would read its name and version from there.
manifest = ElementTree.parse(Path(__file__).with_name("package.xml"))
setup(**{key: manifest.findtext(key) for key in ("name", "version", "description")})
