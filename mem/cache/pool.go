package cache

import "clsim/internal/hostmem"

// A pool holds the transfers of a cache and of all those above it. They share one so that the
// transfer given out next is the one given back last, which is still in the host's cache.
type pool struct {
	chunks []*[chunkTransfers]transfer
	made   transferID
	spare  transferID

	registers []*registers // of all the caches; the first is none
	atlases   []*atlas

	crowds     []crowd
	spareCrowd int32
	lists      uint16 // counts the lists of unfinished transfers that were started
}

// A transferID names a transfer in its pool. Zero is none.
type transferID uint32

const chunkTransfers = 512

// A crowd is some of a transfer's waiters after the first. Index zero is none.
type crowd struct {
	waiters           [3]waiter
	count, next, last int32 // last is kept in a transfer's first crowd
}

func poolFor(below *port) *pool {
	if below != nil {
		return below.cache.pool
	}
	return &pool{crowds: make([]crowd, 1), registers: make([]*registers, 1)}
}

func (p *pool) at(id transferID) *transfer { return &p.chunks[id/chunkTransfers][id%chunkTransfers] }

func (p *pool) take() *transfer {
	if p.spare == 0 {
		return p.grow()
	}
	t := p.at(p.spare)
	if p.spare = t.next; p.spare != 0 {
		hostmem.PrefetchLines(p.at(p.spare), transferLines)
	}
	return t
}

func (p *pool) grow() *transfer {
	if p.made++; int(p.made/chunkTransfers) == len(p.chunks) {
		p.chunks = append(p.chunks, new([chunkTransfers]transfer))
	}
	t := p.at(p.made)
	t.id, t.pool, t.reply.Owner = p.made, p, t
	return t
}

func (p *pool) recycle(t *transfer) {
	t.reply.At = 0
	t.next, p.spare = p.spare, t.id
}

func (p *pool) newCrowd() int32 {
	i := p.spareCrowd
	if i == 0 {
		i, p.crowds = int32(len(p.crowds)), append(p.crowds, crowd{})
	}
	c := &p.crowds[i]
	p.spareCrowd, c.count, c.next, c.last = c.next, 0, 0, i
	return i
}

// addWaiter puts w behind a transfer's other waiters.
func (p *pool) addWaiter(t *transfer, w waiter) {
	if t.waiter.reply == nil {
		t.waiter = w
		return
	}
	if t.others == 0 {
		t.others = p.newCrowd()
	}
	last := p.crowds[t.others].last
	if int(p.crowds[last].count) == len(crowd{}.waiters) {
		next := p.newCrowd()
		p.crowds[last].next, p.crowds[t.others].last, last = next, next, next
	}
	c := &p.crowds[last]
	c.waiters[c.count] = w
	c.count++
}

// resumeOthers resumes a transfer's waiters after the first. They may make new crowds.
func (p *pool) resumeOthers(t *transfer) {
	for t.others != 0 {
		i := t.others
		for n := range p.crowds[i].count {
			p.crowds[i].waiters[n].resume(t.reply.At)
		}
		t.others, p.crowds[i].next, p.spareCrowd = p.crowds[i].next, p.spareCrowd, i
	}
}
