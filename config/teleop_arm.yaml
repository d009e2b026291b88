# An arm under MoveIt Servo. It does not start until `frame` and `camera` are filled in.
output: servo
servo_node: servo_node

frame:   # The frame of the commands, such as panda_link0.
camera:  # How the camera is turned in that frame, in degrees, such as {yaw: 0, pitch: 20, roll: 0}.
         # With all three at 0 it looks along +x, upright. A positive pitch looks down.

engage: {posture: thumb_up, seconds: 1.0}
stop: [five]

limits:
  speed: 0.15        # m/s
  acceleration: 0.6  # m/s², never applied to slowing down

joystick:  # Close the hand and move it: the tool moves the same way in the room.
  grab: fist
  dead_zone: 0.025  # Metres from where the hand closed.
  reach: 0.15       # Metres to full speed.

actions:  # Only these postures move the gripper; losing the hand leaves it as it is.
  - {gesture: ok, publish: gripper_controller/commands, type: std_msgs/msg/Float64MultiArray, values: {data: [0.0]}}
  - {gesture: l_shape, publish: gripper_controller/commands, type: std_msgs/msg/Float64MultiArray, values: {data: [0.04]}}
