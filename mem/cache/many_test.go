package cache

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"clsim/mem"
	"clsim/sim"
)

// drawDirect gives two levels through which gathers and scatters take the short way.
func drawDirect(t *rapid.T) []Params {
	blockLines := func(p Params) Params {
		p.Size, p.Interleave, p.Line = p.Size/p.Line*mem.BlockBytes, p.Interleave/p.Line*mem.BlockBytes, mem.BlockBytes
		p.Sector = oneOf[mem.Bytes](t, "sector", 32, 64, 128)
		p.Fetch = min(p.Line, p.Sector<<rapid.IntRange(0, 1).Draw(t, "fetch"))
		return p
	}
	l1, l2 := blockLines(drawLevel(t, true)), blockLines(drawLevel(t, false))
	l1.Banks, l1.Ways, l1.Replacement, l1.LinkBandwidth, l1.DirtyWays = 1, min(l1.Ways, groupWays), lru, 0, 0
	l1.Size = l1.Interleave * mem.Bytes(l1.Ways*rapid.IntRange(1, 5).Draw(t, "sets"))
	l1.WritePolicy = oneOf(t, "policy", writeThrough, writeAround, writeEvict)
	l2.WritePolicy, l2.Latency = writeBack, oneOf[sim.Cycle](t, "latency", 5, 60)
	l2.Partitions = Partitions{Count: min(l2.Partitions.Count, 2), Latency: 7, Bandwidth: 20}
	l2.Writes = Writes{HoldReads: rapid.Bool().Draw(t, "holds"), Masked: rapid.Bool().Draw(t, "masked")}
	l2.PartialWriteInterval = oneOf(t, "partial", 0, 2.3)
	return []Params{l1, l2}
}

// playMany makes random gathers and scatters, and gives when each ended. For those of few blocks it also
// gives what was known of that at once, which a fence goes by.
func playMany(g *rig, seed uint64, lines int) (ends []sim.Time) {
	x, replies := &traffic{seed: seed}, make([]mem.Reply, 120)
	var at sim.Cycle
	for i := range replies {
		at += sim.Cycle(x.below(2) * x.below(400))
		var blocks []uint64
		words := uint64(1) << x.below(32)
		for range 1 + x.below(4+x.below(2)*36) {
			if x.below(4) == 0 {
				words = uint64(x.request(mem.BlockBytes, mem.Read).Words)
			}
			number := uint64(x.below(lines) + x.below(8)/7<<22)
			if !slices.ContainsFunc(blocks, func(block uint64) bool { return block>>32 == number }) {
				blocks = append(blocks, number<<32|words)
			}
		}
		p, invalidates := g.ports[x.below(len(g.ports))].(*port), x.below(20) == 0
		r := mem.Request{Kind: []mem.Kind{mem.Read, mem.Write}[x.below(2)], Account: &g.account, Reply: &replies[i]}
		r.Start = g.domain.Time(at + sim.Cycle(x.below(4)))
		g.domain.Schedule(at, sim.WakeFunc(func() {
			if invalidates {
				p.Invalidate()
			}
			many := len(blocks) > 4
			if p.AccessAll(&r, blocks, many); !many {
				ends = append(ends, replies[i].At+1)
			}
		}))
	}
	g.engine.Run()
	for _, reply := range replies {
		ends = append(ends, reply.At*sim.Time(1-min(reply.Pending, 1)))
	}
	return ends
}

func TestTheShortWayOfGathersAndScattersChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		levels, seed := drawDirect(t), rapid.Uint64().Draw(t, "seed")
		lines, defers := oneOf(t, "lines", 4, 30, 300), rapid.Bool().Draw(t, "defers")
		short, long := newRig(t, 2, levels...), newRig(t, 2, levels...)
		for i := range short.ports {
			if short.ports[i].(*port).cache.atlas == nil {
				t.Fatalf("%+v has no short way", levels)
			}
			long.ports[i].(*port).cache.atlas = nil
		}
		short.memory.defers, long.memory.defers = defers, defers
		got, expected := playMany(short, seed, lines), playMany(long, seed, lines)
		if !slices.Equal(got, expected) || slices.Contains(got, 0) {
			t.Fatalf("they end at %v, and one by one at %v", got, expected)
		}
		if got, expected := short.account.Caches, long.account.Caches; !slices.Equal(got, expected) {
			t.Fatalf("they count %+v, and one by one %+v", got, expected)
		}
	})
}

func TestStalledClientsGoInOrderAsRegistersComeFree(t *testing.T) {
	g := newRig(t, 1, Params{Private: true, Size: 4096, Ways: 2, Line: 128, MSHRs: 2, Latency: 1})
	g.memory.defers = true
	p := g.ports[0].(*port)
	var sent []sim.Cycle
	for client := range 3 {
		var ask sim.WakeFunc
		ask = func() {
			if p.Stall(0, ask) {
				return
			}
			want(t, "the client that goes", client, len(sent))
			sent = append(sent, g.domain.Now())
			r := mem.Request{Kind: mem.Read, Start: g.engine.Now(), Account: &g.account, Reply: new(mem.Reply)}
			p.AccessAll(&r, []uint64{uint64(2*client)<<32 | 1, uint64(2*client+1)<<32 | 1}, true)
		}
		g.domain.Schedule(0, ask)
	}
	g.engine.Run()
	want(t, "cycles at which each took both registers", sent, []sim.Cycle{0, 100, 200})
}
