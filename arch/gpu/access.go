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
		touched := w.exec.Recorded(int(w.records[a.iteration])).Access(int(a.index))
		kind, slot := mem.Read, int(s.slot)
		if a.store {
			kind, slot = mem.Write, storeSlot
			w.stores += int32(min(len(touched.Blocks), 1))
		}
		w.send(&touched, nil, kind, a, now, start, slot)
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
	kind, slot := mem.Atomic, w.plan.stopSlot
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpAtomic && v.Reduce == ir.Fetch:
		kind = mem.SharedRead
	case v.Op == ir.OpStore:
		kind, slot = mem.Write, storeSlot
		w.stores++
	}
	w.send(&touched, repeats, kind, &access{operations: 1, line: w.plan.stopLine}, now, w.time, slot)
	if v.Order&ir.Acquire != 0 && v.Scope == ir.ScopeDevice {
		w.unit.port.Invalidate()
	}
	w.phase = fetching
	return true
}

// send puts one operation through local memory's banks, the caches, or both.
func (w *wave) send(a *exec.Access, repeats []uint8, kind mem.Kind, op *access, now, start sim.Time, slot int) {
	t, u, reply := &w.gpu.timing, w.unit, &w.slots[slot]
	at, pending := reply.At, reply.Pending
	if a.Passes > 0 {
		served := u.banks.take(now, sim.Time(a.Passes)*t.pass)
		reply.Extend(max(start+sim.Time(a.Passes)*t.pass, served) - t.pass + t.local)
		w.launch.Stats.LocalAccesses++
		w.launch.Stats.BankConflicts += int64(a.Passes - a.LeastPasses)
	}
	if len(a.Blocks) > 0 {
		span := sim.Time(op.operations) * w.launch.kernel.address
		start = max(start, u.address.take(now, span)-span)
		w.request(a.Blocks, repeats, kind, start, w.launch.ledger.Account(op.line), reply)
	}
	// An access whose time is not known yet has gone to DRAM, so it is taken to be the slowest.
	if reply.Pending > pending || pending == 0 && reply.At > at {
		w.slotLines[slot] = op.line
	}
}

func (w *wave) request(blocks []uint64, repeats []uint8, kind mem.Kind, start sim.Time, account *mem.Account, reply *mem.Reply) {
	request, port := &w.gpu.request, w.unit.port
	for i, block := range blocks {
		address, words := exec.SplitBlock(block)
		*request = mem.Request{
			Block: mem.Address(address), Words: words, Kind: kind, Start: start, Account: account, Reply: reply,
		}
		if repeats != nil {
			request.Repeats = repeats[i]
		}
		port.Access(request)
	}
}
