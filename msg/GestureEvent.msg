# A posture began or ended on `gesture`.

uint8 BEGAN=0
uint8 ENDED=1

std_msgs/Header header  # The stamp of the posture's first frame, or of its last.
uint8 type              # One of the constants.
string label            # Never `unknown` or `none`.
float32 hold_time       # Seconds for which it was held; 0 as it begins.
uint8 hand              # As in GestureStamped.
uint32 track_id         # As in GestureStamped.
uint32 operator_id      # As in GestureStamped.
