"""Times MediaPipe on the images named on standard input. It runs in MediaPipe's environment."""

import json
import sys
import time

import cv2
from mediapipe import solutions

setting, times = sys.argv[1], []
if setting == "defaults":
    models = [solutions.hands.Hands(), solutions.pose.Pose()]
else:
    fastest = {"max_num_hands": 1, "model_complexity": 0}
    models = [solutions.hands.Hands(static_image_mode=setting == "stills", **fastest)]
for path in json.load(sys.stdin):
    image = cv2.cvtColor(cv2.imread(path), cv2.COLOR_BGR2RGB)
    began = time.perf_counter()
    for model in models:
        model.process(image)
    times.append(time.perf_counter() - began)
print(json.dumps(times))
