package cache

import (
	"clsim/mem"
	"clsim/sim"
)

// A transfer is something that a cache has asked of the next level or of another partition: a
// fill, a write-back or a request passed on. Most finish within the call that makes them.
type transfer struct {
	reply mem.Reply // owned by the transfer itself
	next  *transfer // among the spare ones, or those waiting for a register

	number       uint64
	start        sim.Time
	account      *mem.Account
	fetch, store beats // the sectors to read, and those to write

	// The rest matters only to a transfer that does not finish at once.
	id      int32
	cache   *Cache
	holds   *registers // the pool of which it has a register, if any
	waiters []waiter
	cause   waiter // of a write-back that waits for a register

	ready *sim.Time // of the line that it fills, if any
	older *transfer // on the same line
	known sim.Time  // of a line's latest transfer: when the finished ones' data arrives
}

// A waiter is an access whose reply has been deferred.
type waiter struct {
	reply   *mem.Reply
	latency sim.Time
}

func (a *access) suspend() waiter {
	a.reply.Defer()
	return waiter{a.reply, a.latency}
}

func (w waiter) resume(at sim.Time) { w.reply.Resolve(at + w.latency) }

func (c *Cache) newTransfer() *transfer {
	if c.spare == nil {
		c.grow()
	}
	t := c.spare
	c.spare = t.next
	return t
}

func (c *Cache) grow() {
	t := &transfer{id: int32(len(c.transfers)), cache: c}
	t.reply.Owner = t
	c.transfers = append(c.transfers, t)
	c.spare = t
}

func (c *Cache) recycle(t *transfer) {
	t.reply.At = 0
	t.next, c.spare = c.spare, t
}

// await makes the access end with the transfer.
func (c *Cache) await(a *access, t *transfer) {
	if t.reply.Pending != 0 {
		t.waiters = append(t.waiters, a.suspend())
		return
	}
	a.finish(t.reply.At)
	c.recycle(t)
}

// Wake finishes a transfer whose reply was deferred. Its waiters come last, since they may make
// new requests of this cache.
func (t *transfer) Wake() {
	if t.holds != nil {
		t.holds.release(t.reply.At)
		t.holds.setAlarm()
	}
	if t.ready != nil {
		t.cache.arrive(t)
	}
	for _, w := range t.waiters {
		w.resume(t.reply.At)
	}
	t.holds, t.ready, t.waiters = nil, nil, t.waiters[:0]
	t.cache.recycle(t)
}

// send asks the next level to read or write sectors of a transfer's line, a block at a time.
func (c *Cache) send(t *transfer, kind mem.Kind, sectors beats) {
	address := mem.Address(t.number << (c.lineShift & 63))
	offset := address % mem.BlockBytes
	block := address - offset
	for rest := sectors.words() << (offset / mem.WordBytes); rest != 0; rest >>= blockWords {
		if d := &c.down; uint32(rest) != 0 {
			d.Block, d.Words, d.Kind, d.Repeats = block, uint32(rest), kind, 0
			d.Start, d.Account, d.Reply = t.start, t.account, &t.reply
			c.next.Access(d)
		}
		block += mem.BlockBytes
	}
}
