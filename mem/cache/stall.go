package cache

import (
	"clsim/mem"
	"clsim/sim"
)

// Stall reports whether a client must wait before it reads a block, since the block's bank has no
// register free or others are waiting. If so the client is woken in its turn, and asks again. It
// keeps the turn until it has made a wake-up's reads without being stalled.
func (p *port) Stall(block mem.Address, client sim.Waker) bool {
	c := p.cache
	g := &c.banks[0].mshrs
	if len(c.banks) > 1 {
		g = &c.banks[c.index.in(p.partition, c.index.place(uint64(block)>>(c.lineShift&63))).bank].mshrs
	}
	switch {
	case (g.serving || g.stalled.Empty()) && g.hasRoom(c.engine.Now()):
		return false
	case g.serving:
		g.serving = false
	default:
		*g.stalled.Push() = client
		g.setAlarm()
	}
	return true
}

// hasRoom reports whether a miss would be sent at once.
func (g *registers) hasRoom(now sim.Time) bool {
	return g.first == nil && (len(g.free) < int(g.limit) || g.freeBy(now))
}

// serveStalled gives waiting clients their turns while there is room.
func (g *registers) serveStalled(now sim.Time) {
	for !g.stalled.Empty() && g.hasRoom(now) {
		g.serving = true
		(*g.stalled.Front()).Wake()
		if g.serving {
			g.serving = false
			g.stalled.Pop()
		}
	}
}
