package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func expect[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// diary notes who woke in which cycle.
type diary []string

func (log *diary) note(d *Domain, name string) Waker {
	return WakeFunc(func() { *log = append(*log, fmt.Sprint(name, "@", d.Now())) })
}

func TestWakeUpsOfOneCycleComeInTheOrderTheyWereAskedFor(t *testing.T) {
	e := NewEngine()
	d := e.NewDomain("Gpu", 1e9)
	var log diary
	d.Schedule(7, WakeFunc(func() { d.Schedule(0, log.note(d, "overdue")) }))
	d.Schedule(7, log.note(d, "b"))
	d.Schedule(7, log.note(d, "c"))
	d.Schedule(3, log.note(d, "a"))
	e.Run()
	expect(t, log, "a@3", "b@7", "c@7", "overdue@7")
}

func TestAWakeUpBeyondTheWheelKeepsItsCycleAndItsTurn(t *testing.T) {
	e := NewEngine()
	d := e.NewDomain("Gpu", 1e9)
	var log diary
	d.Schedule(1e9, log.note(d, "far"))
	d.Schedule(1e9-1, WakeFunc(func() { d.Schedule(1e9, log.note(d, "near")) }))
	d.Schedule(4096, log.note(d, "one turn"))
	d.Schedule(0, log.note(d, "start"))
	e.Run()
	expect(t, log, "start@0", "one turn@4096", "far@1000000000", "near@1000000000")
	if e.Now() != Second {
		t.Errorf("a billion cycles at 1 GHz took %d fs", e.Now())
	}
}

func TestTwoClocksInterleaveAndTheFirstAddedWinsATie(t *testing.T) {
	e := NewEngine()
	slow, fast := e.NewDomain("Slow", 1e9), e.NewDomain("Fast", 2.5e9)
	var log diary
	for _, c := range []Cycle{2, 3, 5} { // 0.8, 1.2 and 2 ns
		fast.Schedule(c, log.note(fast, "fast"))
	}
	slow.Schedule(1, log.note(slow, "slow"))
	slow.Schedule(2, log.note(slow, "slow"))
	e.Run()
	expect(t, log, "fast@2", "slow@1", "fast@3", "slow@2", "fast@5")
}

func TestAStoppedRunEndsItsCycleAndResumes(t *testing.T) {
	e := NewEngine()
	d := e.NewDomain("Gpu", 1e9)
	var log diary
	d.Schedule(5, WakeFunc(e.Stop))
	d.Schedule(5, log.note(d, "a"))
	d.Schedule(6, log.note(d, "b"))
	e.RunUntil(Second)
	expect(t, log, "a@5")
	if e.Idle() || d.Now() != 5 {
		t.Errorf("stopped in cycle %d, idle %v", d.Now(), e.Idle())
	}
	e.Run()
	expect(t, log, "a@5", "b@6")
}

func TestRunUntilIncludesItsLastInstantAndWaitsOnlyForWork(t *testing.T) {
	e := NewEngine()
	d := e.NewDomain("Gpu", 1e9)
	var log diary
	d.Schedule(10, log.note(d, "a"))
	d.Schedule(20, log.note(d, "b"))
	var woken, reached []Cycle
	for _, last := range []Cycle{9, 10, 15, 99} {
		e.RunUntil(d.Time(last))
		woken, reached = append(woken, Cycle(len(log))), append(reached, d.Now())
	}
	expect(t, woken, 0, 1, 1, 2)
	expect(t, reached, 9, 10, 15, 20)
}

// A scheduler is the engine, or the reference that it is held to.
type scheduler interface {
	schedule(domain int, ahead Cycle, wake func())
	now() Time
}

var clocks = []Hz{1e9, 1.755e9, 5e8}

type engineScheduler struct{ *Engine }

func (e engineScheduler) now() Time { return e.Now() }
func (e engineScheduler) schedule(domain int, ahead Cycle, wake func()) {
	d := e.domains[domain]
	d.Schedule(d.Now()+ahead, WakeFunc(wake))
}

// sortedList sorts all wake-ups by time, then domain, then age. A domain that has begun a cycle
// ends it before any other runs.
type sortedList struct {
	last    entry
	entries []entry
}

type entry struct {
	at     Time
	domain int
	wake   func()
}

func (s *sortedList) now() Time { return s.last.at }
func (s *sortedList) schedule(domain int, ahead Cycle, wake func()) {
	period := clocks[domain].Period()
	next := (s.last.at + period - 1) / period
	s.entries = append(s.entries, entry{(next + Time(ahead)) * period, domain, wake})
}

func (s *sortedList) run() {
	turn := func(e entry) int {
		if e.at == s.last.at && e.domain == s.last.domain {
			return -1
		}
		return e.domain
	}
	for len(s.entries) > 0 {
		slices.SortStableFunc(s.entries, func(a, b entry) int {
			return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(turn(a), turn(b)))
		})
		s.last, s.entries = s.entries[0], s.entries[1:]
		s.last.wake()
	}
}

// churn starts chains of wake-ups that hop between domains, near and far, and call visit.
func churn(s scheduler, seed uint64, visit func(chain int)) {
	random := rand.New(rand.NewPCG(seed, 0))
	reaches := []int64{1, 3, 70, wheelSize + 2, 5 * wheelSize}
	var hop func(chain, left int)
	hop = func(chain, left int) {
		ahead := Cycle(random.Int64N(reaches[random.IntN(len(reaches))]))
		s.schedule(random.IntN(len(clocks)), ahead, func() {
			visit(chain)
			if left > 0 {
				hop(chain, left-1)
			}
		})
	}
	for chain := range 20 {
		hop(chain, 100)
	}
}

func TestTheEngineWakesInTheOrderOfASortedListHoweverTheRunIsCut(t *testing.T) {
	type visit struct {
		chain int
		at    Time
	}
	for seed := range uint64(20) {
		var want, got []visit
		reference := &sortedList{}
		churn(reference, seed, func(chain int) { want = append(want, visit{chain, reference.now()}) })
		reference.run()

		e := NewEngine()
		for i, clock := range clocks {
			e.NewDomain(fmt.Sprintf("Clock[%d]", i), clock)
		}
		churn(engineScheduler{e}, seed, func(chain int) {
			if got = append(got, visit{chain, e.Now()}); chain == int(seed) {
				e.Stop()
			}
		})
		for !e.Idle() {
			e.RunUntil(e.Now() + Time(1+seed*seed)*77*Nanosecond)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: the orders differ", seed)
		}
	}
}

func BenchmarkWakeUp(b *testing.B) {
	e := NewEngine()
	d := e.NewDomain("Gpu", 1e9)
	var again WakeFunc
	again = func() {
		if d.Now() < Cycle(b.N) {
			d.Schedule(d.Now()+1, again)
		}
	}
	d.Schedule(0, again)
	e.Run()
}

func TestWithdrawnWakeUpsAreToldInOrderAndNeverCome(t *testing.T) {
	e := NewEngine()
	d := e.NewDomain("Clock", 1e9)
	var woken, told []int
	for i, at := range []Cycle{9000, 7, 3, 7, 5000, 9000} {
		d.Schedule(at, WakeFunc(func() { woken = append(woken, i) }))
	}
	d.Withdraw(func(at Cycle, who Waker) { who.Wake(); told = append(told, int(at)) })
	idle := e.Idle()
	e.Run()
	if !idle || !slices.Equal(woken, []int{2, 1, 3, 4, 0, 5}) || !slices.Equal(told, []int{3, 7, 7, 5000, 9000, 9000}) {
		t.Errorf("told of %v at %v; idle: %v", woken, told, idle)
	}
}
