package fpga

import "clsim/sim"

// A batch is the work-items of one group in a loop that uses channels. All of them do an iteration
// before any does the next, and the next group stays out until they have left.
type batch struct {
	size         int // of the work-group
	joined, left int
	complete     bool     // all that will come have joined
	early        []*token // wait for that before their second iteration
}

func (b *batch) join(t *token) {
	b.size = t.item.group.size
	b.joined++
}

// expected is how many work-items will join the loop's batch, as far as is known.
func (b *body) expected(groupSize int) int {
	if b.batch.complete {
		return b.batch.joined
	}
	if around := b.entry.body; around.entry != nil {
		return around.expected(groupSize) - around.batch.left
	}
	return groupSize
}

// review follows a change in who has joined or left, which also bears on the loops inside.
func (b *body) review(now sim.Cycle) {
	batch := &b.batch
	if !batch.complete && batch.joined > 0 && batch.joined >= b.expected(batch.size) {
		batch.complete = true
		for _, t := range batch.early {
			b.wait(t, now+1)
		}
		batch.early = batch.early[:0]
	}
	if batch.complete && batch.left == batch.joined {
		batch.joined, batch.left, batch.complete = 0, 0, false
		b.entry.release(now)
	}
	for i := range b.stations {
		if inner := b.stations[i].inner; inner != nil && inner.Lockstep {
			inner.review(now)
		}
	}
}
