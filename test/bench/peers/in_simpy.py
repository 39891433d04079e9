import math
import random

import numpy as np
import simpy


def watch_time(viewers, features, signal, influence, noise, until):
    random.seed(1)
    env = simpy.Environment()
    x = np.random.default_rng(1).standard_normal((viewers, features))
    watched = np.zeros(viewers)
    deployed = env.event()

    def viewer(index, own):
        while True:
            model = yield deployed
            watched[index] = signal * own[0] + influence * own.dot(model) + random.gauss(0, noise)

    def platform():
        nonlocal deployed
        model = np.eye(features)[1]
        for _ in range(until):
            deployment, deployed = deployed, env.event()
            deployment.succeed(model)
            yield env.timeout(1)
            model = np.linalg.solve(x.T @ x, x.T @ watched)
        return model[0], viewers * until

    for index, own in enumerate(x):
        env.process(viewer(index, own))
    return lambda: env.run(env.process(platform()))


def election(voters, lean, pull, until):
    random.seed(1)
    env = simpy.Environment()
    for_a = [random.random() < 0.5 for _ in range(voters)]
    forecast, events = 0.5, 0

    def voter(index, own_lean):
        nonlocal events
        while True:
            yield env.timeout(random.expovariate(1))
            for_a[index] = random.random() < 1 / (1 + math.exp(-own_lean - pull * (forecast - 0.5)))
            events += 1

    def pollster():
        nonlocal forecast
        for _ in range(until):
            yield env.timeout(1)
            forecast = sum(for_a) / voters
        return forecast, events

    for index in range(voters):
        env.process(voter(index, random.gauss(lean, 1)))
    return lambda: env.run(env.process(pollster()))
