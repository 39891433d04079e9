"""Runs one Python peer on one workload. Like the other contenders, it does not time the set-up."""

import importlib
import json
import sys
import time

peer, workload, params, until = sys.argv[1:]
prepare = getattr(importlib.import_module(f"in_{peer}"), workload.replace("-", "_"))
simulate = prepare(**json.loads(params), until=int(until))
before = time.process_time()
answer, events = simulate()
print(json.dumps({"answer": float(answer), "events": int(events), "seconds": time.process_time() - before}))
