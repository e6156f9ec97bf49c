package cache

import (
	"testing"

	"pgregory.net/rapid"

	"clsim/mem"
	"clsim/sim"
)

func TestARepeaterTimesAndCountsAsItsPortDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var levels []Params
		for range rapid.IntRange(0, 2).Draw(t, "private levels") {
			levels = append(levels, drawLevel(t, true))
		}
		shared := drawLevel(t, false)
		shared.Writes = oneOf(t, "writes", Writes{}, Writes{LinkBandwidth: 7, HoldReads: true, Masked: true})
		shared.Atomics = Atomics{Latency: 9, Interval: 2.5, PerBank: rapid.Bool().Draw(t, "per bank")}
		shared.Partitions.Latency, shared.Partitions.Bandwidth = 17, 11
		levels = append(levels, shared)
		seed, defers := newTraffic(t), rapid.Bool().Draw(t, "defers")

		play := func(repeating bool) (*rig, []mem.Reply) {
			const units = 4
			g, x, replies := newRig(t, units, levels...), *seed, make([]mem.Reply, 600)
			g.memory.defers = defers
			for u := range units {
				if p := g.ports[u].(*port); repeating {
					g.ports[u] = []mem.Port{p.Repeater(), p.Poller()}[u%2]
				}
			}
			var polls [4]mem.Request
			for i := range polls {
				polls[i] = request([]mem.Kind{mem.SharedRead, mem.Atomic}[x.below(2)], 4*x.below(128), 4<<x.below(3))
				polls[i].Repeats = uint8(x.below(3))
			}
			for i := range replies {
				g.domain.Schedule(sim.Cycle(x.below(len(replies))/4*30), sim.WakeFunc(func() {
					r, unit := polls[x.below(len(polls))], x.below(units)
					switch x.below(40) {
					case 0:
						g.ports[unit].Invalidate()
					case 1, 2, 3:
						r = x.request(512<<(8*x.below(2)), mem.Read, mem.SharedRead, mem.Write, mem.Atomic)
					}
					r.Reply, r.Start = &replies[i], g.engine.Now()+sim.Time(x.below(3))*cycle
					g.send(unit, r)
				}))
			}
			g.engine.Run()
			return g, replies
		}
		plain, expected := play(false)
		fast, got := play(true)
		for i := range got {
			if got[i] != expected[i] {
				t.Fatalf("request %d: got %+v, want %+v", i, got[i], expected[i])
			}
		}
		for i, counts := range plain.account.Caches {
			if fast.account.Caches[i] != counts {
				t.Fatalf("level %d: got %+v, want %+v", i, fast.account.Caches[i], counts)
			}
		}
	})
}
