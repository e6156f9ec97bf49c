package gpu

import (
	"clsim/internal/opencl/exec"
	"clsim/internal/opencl/ir"
	"clsim/mem"
	"clsim/sim"
)

// access sends out the loads and stores of the current step.
func (w *wave) access(now sim.Time) {
	s := &w.plan.steps[w.step]
	start := w.time - s.tail
	for i := range s.accesses {
		a := &s.accesses[i]
		touched := w.exec.Recorded(int(w.records[a.Iteration])).Access(a.Index)
		kind, reply := mem.Read, &w.slots[s.slot]
		if a.Store {
			kind, reply = mem.Write, &w.slots[storeSlot]
			w.stores += int32(min(len(touched.Blocks), 1))
		}
		w.send(&touched, nil, kind, a.Operations, now, start, reply)
	}
	w.step++
	w.phase = issuing
}

// accessShared performs an atomic or volatile access.
func (w *wave) accessShared(now sim.Time) bool {
	touched, repeats := w.exec.Access()
	if !w.healthy() {
		return false
	}
	v := w.plan.segment.At
	kind, reply := mem.Atomic, &w.slots[w.plan.stopSlot]
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpAtomic && v.Reduce == ir.Fetch:
		kind = mem.SharedRead
	case v.Op == ir.OpStore:
		kind, reply = mem.Write, &w.slots[storeSlot]
		w.stores++
	}
	w.send(&touched, repeats, kind, 1, now, w.time, reply)
	if v.Order&ir.Acquire != 0 && v.Scope == ir.ScopeDevice {
		w.unit.port.Invalidate()
	}
	w.phase = fetching
	return true
}

// send puts one operation through local memory's banks, the caches, or both.
func (w *wave) send(a *exec.Access, repeats []uint8, kind mem.Kind, operations int, now, start sim.Time, reply *mem.Reply) {
	t, u := &w.gpu.timing, w.unit
	if a.Passes > 0 {
		served := u.banks.take(now, sim.Time(a.Passes)*t.pass)
		reply.Extend(max(start+sim.Time(a.Passes)*t.pass, served) - t.pass + t.local)
		w.launch.Stats.LocalAccesses++
		w.launch.Stats.BankConflicts += int64(a.Passes - a.LeastPasses)
	}
	if len(a.Blocks) == 0 {
		return
	}
	span := sim.Time(operations) * t.address
	start = max(start, u.address.take(now, span)-span)
	request := &w.gpu.request
	for i, block := range a.Blocks {
		address, words := exec.SplitBlock(block)
		*request = mem.Request{
			Block: mem.Address(address), Words: words, Kind: kind, Start: start, Account: w.launch.Account, Reply: reply,
		}
		if repeats != nil {
			request.Repeats = repeats[i]
		}
		u.port.Access(request)
	}
}
