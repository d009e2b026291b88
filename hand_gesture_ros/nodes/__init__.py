"""The ROS nodes: each declares parameters, converts messages and calls one stage."""
