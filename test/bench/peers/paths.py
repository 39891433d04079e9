"""The work of path-workloads.js in Mesa, if it goes by rounds, or else in SimPy. The time includes the set-up."""

import json
import random
import sys
import time

import mesa
import networkx
import simpy


class Person(mesa.Agent):
    def __init__(self, model):
        super().__init__(model)
        self.wealth = self.random.random()
        self.seen = 0

    def work(self):
        self.wealth += self.random.random()

    def perhaps_work(self):
        if self.random.random() < 0.5:
            self.work()

    def receive(self, gift):
        self.wealth += gift
        return self.wealth

    def ask(self):
        self.seen = self.random.choice(self.model.people).receive(self.random.random())

    def imitate(self):
        self.wealth = sum(friend.wealth for friend in self.friends) / len(self.friends) + self.random.random()

    def retire(self):
        self.remove()
        Person(self.model).wealth = self.wealth + self.random.random()


class Town(mesa.Model):
    def __init__(self, name, size):
        super().__init__(seed=1)
        # Plain lists of people and friends are quicker than an AgentSet's indexing or a network space.
        self.people = list(Person.create_agents(self, size))
        self.collector = mesa.DataCollector(agent_reporters={"wealth": "wealth"})
        if name == "neighbours":
            network = networkx.watts_strogatz_graph(size, 6, 0.1, seed=1)
            for node, person in enumerate(self.people):
                person.friends = [self.people[other] for other in network[node]]
        self.round = getattr(self, name)

    def step(self):
        self.round()

    def broadcast(self):
        self.agents.do("work")

    def shuffled(self):
        self.agents.shuffle_do("work")

    def share(self):
        self.agents.do("perhaps_work")

    def sample(self):
        for _ in range(10):
            for person in self.random.sample(self.people, len(self.people) // 10):
                person.work()

    def ask(self):
        self.agents.do("ask")

    def neighbours(self):
        self.agents.do("imitate")

    def turnover(self):
        self.agents.do("retire")

    def record(self):
        self.agents.do("work")
        self.collector.collect(self)


def in_mesa(name, size, until):
    town = Town(name, size)
    for _ in range(until):
        town.step()
    return town.agents.agg("wealth", sum)


def in_simpy(name, size, until):
    """Bare timeouts with callbacks stand in for processes wherever they can, since they are cheaper."""
    random.seed(1)
    env = simpy.Environment()
    wealth = [random.random() for _ in range(size)]
    seen = [0] * size
    waits = [None] * size
    fund = simpy.Container(env)
    day = env.event()

    def receive(event):
        index, gift = event.value
        wealth[index] += gift

    def send(index, delay):
        message = env.timeout(delay, (index, random.random()))
        message.callbacks.append(receive)
        return message

    def request(index):
        def note_reply(event):
            seen[index] = wealth[event.value[0]]

        send(random.randrange(size), 0).callbacks.append(note_reply)

    def wait(index, remaining):
        rate = 0.5 + int(env.now) % 2
        timeout = env.timeout(remaining / rate, index)
        timeout.callbacks.append(wake)
        waits[index] = (timeout, env.now + remaining / rate, rate)

    def wake(event):
        if waits[event.value][0] is event:
            wealth[event.value] += random.random()
            wait(event.value, random.expovariate(1))

    def change_pace(index):
        _, due, rate = waits[index]
        wait(index, (due - env.now) * rate)

    def rounds(act):
        while True:
            yield env.timeout(1)
            for index in range(size):
                act(index)

    def days():
        nonlocal day
        while True:
            yield env.timeout(1)
            today, day = day, env.event()
            today.succeed()

    def person(index, timer):
        while True:
            yield timer()
            wealth[index] += random.random()

    in_rounds = {
        "delayed": lambda index: send(index, random.expovariate(2)),
        "tell": lambda _: send(random.randrange(size), 0),
        "tell-later": lambda _: send(random.randrange(size), random.expovariate(2)),
        "reply": request,
        "rxjs-delay": lambda index: send(index, 0.5),
        "paced": change_pace,
        "store": lambda _: fund.put(random.random()),
    }
    timers = {"clocks": lambda: env.timeout(random.expovariate(1)), "each": lambda: day}
    if name == "paced":
        for index in range(size):
            wait(index, random.expovariate(1))
    if name in in_rounds:
        env.process(rounds(in_rounds[name]))
    else:
        env.process(days())
        for index in range(size):
            env.process(person(index, timers[name]))
    env.run(until + 1e-9)
    return fund.level or sum(wealth)


name, size, until = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
peer, simulate = ("Mesa", in_mesa) if hasattr(Town, name) else ("SimPy", in_simpy)
before = time.process_time()
total = simulate(name, size, until)
print(json.dumps({"peer": peer, "answer": total / size / until, "seconds": time.process_time() - before}))
