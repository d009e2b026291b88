# The active hand as a vector, once for each processed frame.

std_msgs/Header header  # The source frame's.
string feature          # The extractor's `feature` parameter.
string settings         # Its `settings` parameter.
string signature        # Equal only for vectors that mean the same; empty while it is loading.
float32[] vector        # Empty where no posture can be read.
Hand[<=1] hand          # Without its images.
