package fpga

import (
	"clsim/internal/queue"
	"clsim/mem"
	"clsim/sim"
)

// An outbox keeps the requests of a window until their cycles.
type outbox struct {
	domain   *sim.Domain
	open     bool
	requests queue.Queue[posted]
}

type posted struct {
	mem.Request
	to mem.Port
	at sim.Cycle
}

// post gives the place for a request.
func (o *outbox) post(to mem.Port, at sim.Cycle) *mem.Request {
	if o.requests.Empty() {
		o.domain.Schedule(at, o)
	}
	p := o.requests.Push()
	p.to, p.at = to, at
	return &p.Request
}

// Wake sends the requests of this cycle.
func (o *outbox) Wake() {
	for now := o.domain.Now(); !o.requests.Empty(); o.requests.Pop() {
		next := o.requests.Front()
		if next.at > now {
			o.domain.Schedule(next.at, o)
			return
		}
		next.to.Access(&next.Request)
	}
}
