"""The compiled inner loop of Q-learning. It sees drawn transitions only."""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Floats, Ints, kernel, random_bits, uniform
from pbnflow.control.qlearning.simulator import (
    FINAL,
    LEVELS,
    OUTCOMES,
    TOO_MANY,
    UNSEEN,
    WANTED,
    Task,
    World,
    draw_afresh,
    draw_start,
    remember,
)

REWARD_WINDOW = 1000


class Values(NamedTuple):
    rows: Ints
    greedy: Ints  # for each state and step, kept up to date so that acting need not search
    rivals: Floats  # for each row
    values: Floats
    visits: Ints
    used: Ints


class Regimen(NamedTuple):
    key: np.uint64
    hazard: Floats
    prizes: Floats  # for a wanted state, at each step
    failure: float
    initial_value: float
    costs: Floats
    fixed_starts: Ints  # each start's state number, or -1 where it has free nodes
    spare: int  # room for new states that an episode must begin with; 0 for a dense table
    returns: Floats  # of the latest episodes


@kernel
def run_episodes(
    world: World,
    task: Task,
    table: Values,
    regimen: Regimen,
    first: int,
    rates: Floats,
    explorations: Floats,
) -> int:
    """Run one episode for each rate, or fewer if one might not fit. Returns the next episode."""
    # Flat arrays and unsigned indices: address arithmetic would otherwise be half the work.
    u = np.uint64
    rows, greedy, values = table.rows.ravel(), table.greedy.ravel(), table.values.ravel()
    draws, hazard, costs = world.draws.ravel(), regimen.hazard, regimen.costs
    marks, penalty, known = world.marks, world.penalty, world.used
    prizes, failure = regimen.prizes, regimen.failure
    rivals, visits, count = table.rivals, table.visits, table.used
    starts, returns = regimen.fixed_starts, regimen.returns
    horizon, actions, remembered = u(len(hazard)), u(len(costs)), u(len(world.draws))
    for episode in range(first, first + len(rates)):
        cramped = known[0] + regimen.spare > len(marks) or count[0] + len(hazard) > len(visits)
        if regimen.spare and cramped:
            return episode
        rate, stretch = rates[episode - first], u(actions * 2.0**14 / explorations[episode - first])
        key = random_bits(regimen.key, episode)
        start = (key >> u(32)) * u(len(starts)) >> u(32)
        state = u(starts[start])
        if starts[start] < 0:
            state = u(draw_start(world, task, start, random_bits(key, -1)))

        cell, total = state * horizon, 0.0
        row, best = rows[cell], u(greedy[cell])
        for step in range(len(hazard)):
            # Below the exploration rate the draw is again uniform, so it also picks the action.
            bits = random_bits(key, 3 * step)
            explored = (bits >> u(32)) * stretch >> u(46)
            action = explored if explored < actions else best

            slot = ((state * actions + action) * u(OUTCOMES) + bits % u(OUTCOMES)) * u(3)
            level = draws[slot] if state < remembered else TOO_MANY
            if level < 0:
                if regimen.spare and known[0] + OUTCOMES + 1 > len(marks):
                    return episode  # what it has learned stands, and it begins again with more room
                if level == UNSEEN:
                    remember(world, task, state, action)
                    level = draws[slot]
            if level >= 0:
                state = u(draws[slot + u(1) + u((bits >> u(3)) % u(LEVELS) >= u(level))])
            else:
                fresh = random_bits(key, 3 * step + 1)
                state = u(draw_afresh(world, task, state, action, fresh))

            worth, mark, done = penalty[state] - costs[action], marks[state], False
            if mark or hazard[step] > 0:
                done = mark >= FINAL or uniform(key, 3 * step + 2) < hazard[step]
                worth += (prizes[step] if mark & WANTED else 0.0) + (failure if done else 0.0)
            total += worth
            if row < 0:
                row = rows[cell] = np.int32(count[0])
                count[0] += 1
            visits[u(row)] += 1
            left, here, entries, favourite = cell, u(row), u(row) * actions, best
            if not done:
                cell = state * horizon + u(step + 1)
                row, best = rows[cell], u(greedy[cell])
                worth += values[u(row) * actions + best] if row >= 0 else regimen.initial_value
            values[entries + action] += rate * (worth - values[entries + action])

            # No other action's value exceeds `rivals`, so most updates need no search for the best.
            challenge = values[entries + action] if action != favourite else -np.inf
            rivals[here] = max(rivals[here], challenge)
            if values[entries + favourite] < rivals[here]:
                peak, leader, second = values[entries], 0, -np.inf
                for other in range(1, len(costs)):
                    value = values[entries + u(other)]
                    leader = other if value > peak else leader
                    peak, second = max(peak, value), max(second, min(peak, value))
                greedy[left], rivals[here] = leader, second
            if done:
                break
        returns[u(episode) % u(REWARD_WINDOW)] = total
    return first + len(rates)
