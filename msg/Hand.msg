# One tracked hand. Positions are metres in the camera's optical frame.

uint32 track_id      # As in GestureStamped.
uint32 operator_id   # The person whose hand it is.
uint8 hand           # GestureStamped's HAND_ constants.
bool active          # This is the hand that `gesture` described on the frame before.
bool shown           # Held up to be seen, rather than hanging or lying.
bool readable        # Near enough, and far enough inside the view, to read its fingers.
bool estimated       # Its distance is a guess from its size, for want of depth.
float32 presence     # The probability that this is a hand.
float32[] position   # x, y, z of the palm.
float32[] landmarks  # x, y, z of 21 points in MediaPipe's order; empty from a blob segmenter in colour.
float32[] palm       # Its steadied position; empty unless it is shown and readable.
float32[] orientation  # x, y, z, w, as in PersonHand; likewise.
float32 pinch -1.0     # As in PersonHand.
bool curled            # As in PersonHand.

# For the feature extractor. Each array may be empty.
float32[] body_offset  # As in GestureStamped.
float32[] embedding    # The hand network's.
float32 tilt           # Radians clockwise in the image, where there are no landmarks.
float32 roll           # Degrees clockwise from the top of the image to up. The patches are upright.
uint16[] depth         # Millimetres: 112x112, covering 0.336 m around the palm.
uint8[] color          # RGB, likewise.
uint8[] mask           # 0 or 255, likewise.

# For the classifier.
float32 prominence     # How plainly it is held up, to compare with the others in its frame.
float32[] color_chances  # Of the 13 postures and `unknown`, where colour has read it.
float32[] vector       # Its feature, on `features`; empty where no posture can be read.
