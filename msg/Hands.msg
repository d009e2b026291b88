# Every tracked hand, once for each processed frame.

std_msgs/Header header  # The source frame's.
Hand[] hands            # At most one is active.
