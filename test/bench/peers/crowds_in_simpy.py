"""The work of crowd-workloads.js in SimPy. The time includes the set-up."""

import json
import random
import sys
import time

import simpy

name, agents, until = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
before = time.process_time()
random.seed(1)
env = simpy.Environment()
moods = [random.gauss(0, 1) for _ in range(agents)]
latest = [None] * agents
acts = events = 0


def act(index):
    global acts
    moods[index] += random.random() - 0.5
    acts += 1


def settle(timeout):
    if latest[timeout.value] is timeout:
        act(timeout.value)


def debounce(index):
    """A bare timeout with a callback, which is cheaper than interrupting a process or waiting on a condition."""
    latest[index] = env.timeout(random.expovariate(2), index)
    latest[index].callbacks.append(settle)


def clock(index, react):
    global events
    while True:
        yield env.timeout(random.expovariate(1))
        events += 1
        react(index)


def alerts():
    global events
    while True:
        for index in range(agents):
            debounce(index)
        events += agents
        yield env.timeout(1)


if name.endswith("wakes"):
    for index in range(agents):
        env.process(clock(index, act if name == "wakes" else debounce))
else:
    env.process(alerts())
env.run(until + 1e-9)
print(json.dumps({"answer": acts / agents / until, "events": events, "seconds": time.process_time() - before}))
