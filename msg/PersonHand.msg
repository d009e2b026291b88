# One of a person's hands, with its posture.

uint32 track_id          # As in GestureStamped.
uint8 hand               # The person's own left or right: GestureStamped's HAND_ constants.
bool active              # This is the hand that `gesture` describes.
string label             # Steadied as on `gesture`; `unknown` where it shows no posture.
float32 confidence       # The probability that the label is right; 0 for `unknown`.
geometry_msgs/Pose pose  # The palm, in metres: x lies along the fingers, z out of the palm.
bool estimated           # The palm's distance is a guess from the hand's size.
bool has_orientation     # The hand is shown and can be read. Otherwise only the position is set.
float32 pinch -1.0       # Metres between the tips of the thumb and the index; -1 where not known.
bool curled              # The middle, ring and little fingers are seen to be folded into the palm.
