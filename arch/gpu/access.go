package gpu

import (
	"math/bits"

	"clsim/internal/opencl/exec"
	"clsim/internal/opencl/ir"
	"clsim/mem"
	"clsim/sim"
)

// An access of more blocks than this is a gather or a scatter.
const fewBlocks = 4

// A gatherer is a port that takes many requests at once, and holds back those who would overfill it.
type gatherer interface {
	AccessAll(r *mem.Request, blocks []uint64)
	Stall(block mem.Address, client sim.Waker) bool
}

// access sends out the loads and stores of the current step. It reports false if the wavefront must
// wait for the rest.
func (w *wave) access(now sim.Time) bool {
	s, u, i := &w.plan.steps[w.step], w.unit, 0
	if w.stalledAt != 0 {
		i, w.stalledAt = int(w.stalledAt)-1, 0
		u.stalled--
		if late := now + s.tail - w.time; late > 0 {
			w.launch.waited(s.accesses[i].line, forMemory, late)
			w.time += late
		}
	} else if s.far && u.foreseer != nil {
		w.foresee(s)
	}
	start, far := w.time-s.tail, false
	for ; i < len(s.accesses); i++ {
		a := &s.accesses[i]
		touched := w.exec.Recorded(int(w.records[a.iteration])).Access(int(a.index))
		kind, slot := mem.Read, int(s.slot)
		if a.store {
			kind, slot = mem.Write, storeSlot
			w.stores += int32(min(len(touched.Blocks), 1))
			if w.gpu.p.MergesStores && i+1 < len(s.accesses) && w.merge(&touched, &s.accesses[i+1]) {
				i++
			}
		} else if (len(touched.Blocks) > fewBlocks || u.stalled > 0) && w.stalls(touched.Blocks) {
			w.stalledAt = int32(i + 1)
			u.stalled++
			return false
		}
		w.send(&touched, nil, kind, a, now, start, slot)
		far = far || len(touched.Blocks) > 0 && (a.store || len(touched.Blocks) > 2 || w.slots[slot].Pending > 0)
	}
	s.far = far
	w.step++
	w.phase = issuing
	return true
}

// stalls reports whether a load must wait at issue for the cache's miss registers. A gather does, and
// so does any load behind one.
func (w *wave) stalls(blocks []uint64) bool {
	if len(blocks) == 0 || w.unit.gatherer == nil {
		return false
	}
	address, _ := exec.SplitBlock(blocks[0])
	return w.unit.gatherer.Stall(mem.Address(address), w)
}

// merge adds the next access to a store, if it is a store to the same blocks.
func (w *wave) merge(store *exec.Access, next *access) bool {
	if !next.store || len(store.Blocks) == 0 {
		return false
	}
	other := w.exec.Recorded(int(w.records[next.iteration])).Access(int(next.index))
	if len(other.Blocks) != len(store.Blocks) || other.Passes > 0 {
		return false
	}
	merged := w.gpu.merged[:0]
	for i, block := range store.Blocks {
		mine, _ := exec.SplitBlock(block)
		if its, _ := exec.SplitBlock(other.Blocks[i]); its != mine {
			return false
		}
		merged = append(merged, block|other.Blocks[i])
	}
	store.Blocks, w.gpu.merged = merged, merged
	return true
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
	if w.plan.combined {
		repeats = nil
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
		if kind == mem.Read && len(a.Blocks) > 1 && w.gpu.p.LocalMemory.BanksGlobal {
			if conflicts := sim.Time(busiestBank(a.Blocks))*t.pass - span; conflicts > 0 {
				start = max(start+conflicts, u.banks.take(now, conflicts))
			}
		}
		w.request(a.Blocks, repeats, kind, start, w.launch.ledger.Account(op.line), reply)
		if kind == mem.Write {
			u.stored = max(u.stored, reply.At)
		}
	}
	// An access whose time is not known yet has gone to DRAM, so it is taken to be the slowest.
	if reply.Pending > pending || pending == 0 && reply.At > at {
		w.slotLines[slot] = op.line
	}
}

// busiestBank is the most blocks that want the word at one offset. The 32 counts are added side by
// side, with a word for each of their bits.
func busiestBank(blocks []uint64) (most int) {
	var counts [16]uint32
	for _, block := range blocks {
		_, carry := exec.SplitBlock(block)
		// The lowest bits are added whatever the carry, since the host cannot predict where it ends.
		counts[0], carry = counts[0]^carry, counts[0]&carry
		counts[1], carry = counts[1]^carry, counts[1]&carry
		counts[2], carry = counts[2]^carry, counts[2]&carry
		for bit := 3; carry != 0; bit = (bit + 1) % len(counts) {
			counts[bit], carry = counts[bit]^carry, counts[bit]&carry
		}
	}
	leaders := ^uint32(0)
	for bit := min(bits.Len(uint(len(blocks))), len(counts)) - 1; bit >= 0; bit-- {
		if ahead := leaders & counts[bit]; ahead != 0 {
			leaders, most = ahead, most|1<<bit
		}
	}
	return most
}

// fence sends a step's fence once, behind the compute unit's stores, and moves the wavefront's time on
// to the answer.
func (w *wave) fence(s *step, now sim.Time) bool {
	t := &w.gpu.timing
	if w.fenced || t.fence+t.perFence == 0 {
		return true
	}
	if w.time > now+t.slack {
		w.sleep(w.time)
		return false
	}
	u := w.unit
	end := max(w.time, u.fences.take(now, t.perFence)-t.perFence, u.stored-t.storeTrip) + t.fence
	w.launch.waited(w.launch.kernel.shares[s.id][0].line, forMemory, end-w.time)
	w.time, w.fenced = end, true
	return true
}

func (w *wave) request(blocks []uint64, repeats []uint8, kind mem.Kind, start sim.Time, account *mem.Account, reply *mem.Reply) {
	request, port := &w.gpu.request, w.unit.port
	if len(blocks) > fewBlocks && w.unit.gatherer != nil && (kind == mem.Read || kind == mem.Write) {
		request.Kind, request.Start, request.Account, request.Reply = kind, start, account, reply
		w.unit.gatherer.AccessAll(request, blocks)
		return
	}
	for i, block := range blocks {
		address, words := exec.SplitBlock(block)
		// Filled in place: copying a struct that was just built stalls the host.
		request.Block, request.Words, request.Kind, request.Repeats = mem.Address(address), words, kind, 0
		request.Start, request.Account, request.Reply = start, account, reply
		if repeats != nil {
			request.Repeats = repeats[i]
		}
		port.Access(request)
	}
}
