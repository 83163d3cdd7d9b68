#include "team/gate.h"

#include "team/wait.h"

void gate_enter(struct gate *gate)
{
    if (!gate || gate->held)
        return;
    spin_lock(&gate->state->lock, gate->team);
    gate->state->passing++;
    spin_unlock(&gate->state->lock);
}

void gate_leave(struct gate *gate)
{
    if (gate && !gate->held)
        gate->state->passing--;
}

bool gate_hold(struct gate *gate)
{
    if (!gate)
        return false;
    spin_lock(&gate->state->lock, gate->team);
    if (gate->state->bypassed) {
        spin_unlock(&gate->state->lock);
        return false;
    }
    for (struct wait wait = {0}; gate->state->passing > 0;)
        wait_pause_progressing(&wait, gate->team);
    gate->held = true;
    return true;
}

void gate_release(struct gate *gate)
{
    gate->held = false;
    spin_unlock(&gate->state->lock);
}

void gate_allow_bypass(struct gate *gate)
{
    if (gate_hold(gate)) {
        gate->state->bypassed = true;
        gate_release(gate);
    }
}
