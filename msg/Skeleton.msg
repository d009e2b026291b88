# The operator's arms. Left and right are their own.

uint8 LEFT_SHOULDER=0
uint8 LEFT_ELBOW=1
uint8 LEFT_WRIST=2
uint8 RIGHT_SHOULDER=3
uint8 RIGHT_ELBOW=4
uint8 RIGHT_WRIST=5

std_msgs/Header header          # The source frame's.
uint32 operator_id              # As in GestureStamped.
geometry_msgs/Point[] joints    # Metres, in the order of the constants; empty for nobody.
float32[] confidences           # For each joint; 0 where it is not tracked, and its point is zero.
