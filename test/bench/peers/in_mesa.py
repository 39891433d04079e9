import math

import mesa
import numpy as np
from mesa.experimental.devs import DEVSimulator


class Viewer(mesa.Agent):
    def __init__(self, model):
        super().__init__(model)
        self.features = model.rng.standard_normal(len(model.weights))
        self.watched = 0.0

    def watch(self):
        model = self.model
        prediction = self.features.dot(model.weights)
        self.watched = model.signal * self.features[0] + model.influence * prediction + self.random.gauss(0, model.noise)


class WatchTime(mesa.Model):
    def __init__(self, viewers, features, signal, influence, noise):
        super().__init__(seed=1)
        self.signal, self.influence, self.noise = signal, influence, noise
        self.weights = np.eye(features)[1]
        Viewer.create_agents(self, viewers)
        self.features = np.array(self.agents.get("features"))

    def step(self):
        self.agents.do("watch")
        x = self.features
        self.weights = np.linalg.solve(x.T @ x, x.T @ np.array(self.agents.get("watched")))


def watch_time(until, **params):
    model = WatchTime(**params)

    def simulate():
        for _ in range(until):
            model.step()
        return model.weights[0], len(model.agents) * until

    return simulate


class Voter(mesa.Agent):
    def __init__(self, model, lean):
        super().__init__(model)
        self.lean = self.random.gauss(lean, 1)
        self.for_a = self.random.random() < 0.5
        self.sleep()

    def sleep(self):
        self.model.simulator.schedule_event_relative(self.wake, self.random.expovariate(1))

    def wake(self):
        model = self.model
        self.for_a = self.random.random() < 1 / (1 + math.exp(-self.lean - model.pull * (model.forecast - 0.5)))
        model.events += 1
        self.sleep()


class Election(mesa.Model):
    def __init__(self, voters, lean, pull):
        super().__init__(seed=1)
        self.pull, self.forecast, self.events = pull, 0.5, 0
        self.simulator = DEVSimulator()
        self.simulator.setup(self)
        Voter.create_agents(self, voters, lean)
        self.simulator.schedule_event_relative(self.poll, 1)

    def poll(self):
        self.forecast = self.agents.agg("for_a", np.mean)
        self.simulator.schedule_event_relative(self.poll, 1)


def election(until, **params):
    model = Election(**params)

    def simulate():
        model.simulator.run_until(until)
        return model.forecast, model.events

    return simulate
