package cache

import "clsim/sim"

// A line's unfinished transfers form a list, the latest first. tags.ready names that one and the list.
const listShift = 32

// enlist makes t the latest on a line's list, which is new if there is no latest.
func (p *pool) enlist(t, latest *transfer) {
	if latest == nil {
		p.lists++
		t.older, t.list = 0, p.lists
	} else {
		t.older, t.list = latest.id, latest.list
	}
}

func (p *pool) older(t *transfer) *transfer {
	if t.older == 0 {
		return nil
	}
	return p.at(t.older)
}

// arrive takes a finished transfer off its line's list. It is not there if the line has been
// replaced meanwhile, which the list's name mostly shows without a walk along it.
func (p *pool) arrive(t *transfer) {
	if *t.ready >= 0 || uint16(^*t.ready>>listShift) != t.list {
		return
	}
	latest, known := p.unfinished(*t.ready)
	if latest == t {
		latest = p.older(t)
	} else {
		younger := latest
		for younger.older != t.id {
			if younger = p.older(younger); younger == nil {
				return
			}
		}
		younger.older = t.older
	}
	*t.ready = readiness(latest, max(known, t.reply.At))
}

// readiness is what tags.ready holds for a line with the given list of unfinished transfers,
// whose finished ones arrive at the known time.
func readiness(latest *transfer, known sim.Time) sim.Time {
	if latest == nil {
		return known
	}
	latest.known = known
	return ^(sim.Time(latest.list)<<listShift | sim.Time(latest.id))
}

// unfinished is the inverse of readiness.
func (p *pool) unfinished(ready sim.Time) (latest *transfer, known sim.Time) {
	if ready >= 0 {
		return nil, ready
	}
	latest = p.at(transferID(^ready))
	return latest, latest.known
}

func arrivedBy(ready, by sim.Time) bool { return uint64(ready) <= uint64(by) }
