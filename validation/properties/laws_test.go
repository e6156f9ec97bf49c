package properties

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"clsim/arch/cpu"
	"clsim/arch/fpga"
	"clsim/arch/gpu"
	"clsim/configs"
	"clsim/host"
	"clsim/mem"
	"clsim/workloads"
)

// TestMain makes the default the same few machines every time. -rapid.seed=0 draws new ones.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.checks", "40"), flag.Set("rapid.seed", "1")); err != nil {
		panic(err)
	}
	m.Run()
}

func check(t *rapid.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// These are as in testdata/laws.yaml.
const (
	words, items, rounds = 2048, 256, 32
	footprint            = 4 * words

	scan, fill, churn = 0, 1, 2 // launches
)

type run struct {
	*rapid.T
	*workloads.Outcome
	hw     *configs.Hardware
	stride uint32
}

func TestTheLawsHoldOnAnyHardware(t *testing.T) {
	for _, kind := range []string{"gpu", "cpu", "fpga"} {
		t.Run(kind, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "hardware.yaml")
			rapid.Check(t, func(t *rapid.T) {
				checkLaws(t, drawHardware(t, kind, path), among[uint32](t, "stride", 1, 3, 33), among(t, "placement", "memory", "fifo"))
			})
		})
	}
}

func checkLaws(t *rapid.T, hw *configs.Hardware, stride uint32, placement string) {
	w, err := workloads.Load("testdata/laws.yaml",
		configs.Setting{Key: "params.stride", Value: fmt.Sprint(stride)}, configs.Setting{Key: "params.placement", Value: placement})
	check(t, err)
	outcome, err := workloads.Run(t.Context(), w, hw, host.Options{MaxCycles: 1e8})
	check(t, err)
	r := run{t, outcome, hw, stride}
	r.buffersFollowArithmetic()
	r.hitsAndMissesAreTheAccesses()
	r.readsAreConserved()
	r.writesAreConserved()
	r.noBandwidthIsBeaten()
	r.noIssueRateIsBeaten()
}

func (r run) buffersFollowArithmetic() {
	filled, churned, bins := make([]uint32, words), make([]uint32, items), make([]uint32, 61)
	for id := range uint32(words) {
		filled[id*r.stride%words] = id
	}
	for id := range uint32(items) {
		for chain := range uint32(4) {
			x := id + chain
			for i := range uint32(rounds) {
				x = (x ^ x>>3) + i
			}
			churned[id] += x
		}
		packet := (id ^ 63) * id
		bins[packet%61] += packet
	}
	for name, want := range map[string][]uint32{"filled": filled, "churned": churned, "bins": bins} {
		got := make([]uint32, len(want))
		_, err := binary.Decode(r.Bytes(name), binary.LittleEndian, got)
		if check(r.T, err); !slices.Equal(got, want) {
			r.Fatalf("the buffer %s is wrong", name)
		}
	}
}

func (r run) hitsAndMissesAreTheAccesses() {
	for _, l := range r.Result.Launches {
		for _, c := range l.Caches {
			if c.ReadHits+c.ReadJoins+c.ReadMisses != c.Reads || c.WriteHits > c.Writes || min(c.ReadHits, c.ReadJoins) < 0 {
				r.Fatalf("the hits and misses of %s do not add up: %+v", l.Name, c)
			}
		}
		m := l.Memories[0]
		queued := int64(m.ReadBytes+m.WriteBytes) - m.Bursts*r.unit(len(l.Caches)) // a write ends once it is queued
		if queued < 0 || queued > 0 && l.Name == "scan" || m.RowHits > m.Bursts {
			r.Fatalf("the bursts of %s do not add up: %+v", l.Name, m)
		}
	}
}

// unit is the bytes that a level counts in. The memory is the last level.
func (r run) unit(level int) int64 {
	if level == len(r.hw.Caches) {
		return int64(r.hw.Memories[0].Params.BurstBytes)
	}
	return int64(r.hw.Caches[level].Params.Sector)
}

// asked is the bytes that a level was asked to read and to write, in its whole units.
func (r run) asked(traffic host.Traffic, level int) (read, written int64) {
	if level == len(traffic.Caches) {
		return int64(traffic.Memories[0].ReadBytes), int64(traffic.Memories[0].WriteBytes)
	}
	return traffic.Caches[level].Reads * r.unit(level), traffic.Caches[level].Writes * r.unit(level)
}

// firstLevel is the first that all accesses meet. On an FPGA most pass the private caches by.
func (r run) firstLevel() (level int) {
	for r.hw.Devices[0].Type == "fpga" && level < len(r.hw.Caches) && r.hw.Caches[level].Params.Private {
		level++
	}
	return level
}

// instances is how many compute units or cores there are.
func (r run) instances() int64 {
	switch p := r.hw.Devices[0].Params.(type) {
	case *gpu.Params:
		return int64(p.ComputeUnits)
	case *cpu.Params:
		return int64(p.Cores)
	}
	return 1
}

// counted is what a level with that unit makes of some aligned bytes, which come a block at a time.
func counted(bytes, unit int64) int64 {
	request := min(bytes, mem.BlockBytes)
	return bytes / request * max(request, unit)
}

func (r run) between(what string, level int, got, least, most int64) {
	r.Helper()
	if got < least || got > most {
		r.Fatalf("level %d has %d bytes %s, outside %d to %d", level, got, what, least, most)
	}
}

// A level is asked for what the one above missed, rounded up to what either moves at a time. Where
// that is a sector, the two are equal.
func (r run) readsAreConserved() {
	traffic := r.Result.Launches[scan].Traffic
	least, most := int64(footprint), words*r.unit(0)
	if r.hw.Devices[0].Type == "fpga" { // it asks for whole words of its own, or through its private caches
		most = math.MaxInt64
	}
	for level := r.firstLevel(); ; level++ {
		read, written := r.asked(traffic, level)
		r.between("read", level, read, max(least, footprint), most)
		r.between("written by a kernel that only reads", level, written, 0, 0)
		if level == len(traffic.Caches) {
			return
		}
		c, p, below := traffic.Caches[level], r.hw.Caches[level].Params, r.unit(level+1)
		least = c.ReadMisses * r.unit(level)
		most = c.ReadMisses*counted(int64(p.Fetch), below) + c.Prefetches*counted(int64(p.Line), below)
	}
}

// A level is given all that the one above passed on or wrote back, and only the write-back caches
// above can still hold any of the buffer.
func (r run) writesAreConserved() {
	traffic := r.Result.Launches[fill].Traffic
	unheld, least, most := int64(footprint), int64(0), words*r.unit(r.firstLevel())
	for level := r.firstLevel(); ; level++ {
		_, written := r.asked(traffic, level)
		r.between("written", level, written, max(least, unheld), most)
		if level == len(traffic.Caches) {
			return
		}
		c, p, below := traffic.Caches[level], r.hw.Caches[level].Params, r.unit(level+1)
		r.between("written back", level, c.WriteBacks*r.unit(level), 0, written)
		if p.WritePolicy != "write-back" { // a part of a sector stays a part
			least, most = c.Writes*min(r.unit(level), below), c.Writes*max(r.unit(level), below)
			continue
		}
		waiting := c.Transfers * int64(p.Line) // nobody waits for a snooped line's write-back, so it may outlast the run
		least, most = c.WriteBacks*r.unit(level)-waiting, c.WriteBacks*counted(r.unit(level), below)
		if unheld -= int64(p.Size) + waiting; p.Private {
			unheld -= int64(p.Size) * (r.instances() - 1)
		}
	}
}

func (r run) cycles(launch int) float64 {
	l := r.Result.Launches[launch]
	return float64(*l.EndCycle - *l.StartCycle)
}

// A part starts on its last request, of up to 256 bytes, before it has had the time for it.
func (r run) noBandwidthIsBeaten() {
	dram := r.hw.Memories[0].Params
	peak := float64(dram.Clock) * float64(dram.Channels) * float64(dram.BurstBytes) / float64(dram.BurstCycles)
	l := r.Result.Launches[scan]
	awaited := float64(l.Memories[0].ReadBytes)
	if slices.ContainsFunc(l.Caches, func(c host.CacheResult) bool { return c.Prefetches > 0 }) {
		awaited = footprint // a prefetch may outlast its launch
	}
	if l.Seconds < awaited/peak {
		r.Fatalf("%v bytes came from DRAM in %g s, though its peak is %g bytes a second", awaited, l.Seconds, peak)
	}
	for _, c := range r.hw.Caches[r.firstLevel():] {
		banks := float64(c.Params.Banks)
		if c.Params.Private {
			banks *= float64(r.instances())
		}
		if rate := c.Params.Bandwidth * banks; rate > 0 && r.cycles(scan) < (footprint-256*banks)/rate {
			r.Fatalf("%d bytes passed %s in %v cycles, though it moves %v a cycle", footprint, c.Name, r.cycles(scan), rate)
		}
	}
}

// Each round of churn has three operations on each of four words. No two fuse into one on these devices.
func (r run) noIssueRateIsBeaten() {
	work, issued := float64(items*rounds*4*3), float64(r.Result.Launches[churn].WaveInstructions)
	var lanes, rate, slack float64
	switch p := r.hw.Devices[0].Params.(type) {
	case *gpu.Params:
		lanes, rate = float64(p.WavefrontSize), float64(p.ComputeUnits*p.Schedulers)/p.IssueInterval
	case *cpu.Params:
		lanes, rate = float64(p.Lanes), float64(p.Cores)*p.IssueWidth
		slack = 256 * float64(p.ThreadsPerCore-1) // a thread may be this far ahead when its sibling starts
	case *fpga.Params: // a pipeline starts at most one round a cycle
		work, issued, lanes, rate = items*rounds, items*rounds, 1, 1
	}
	if issued*lanes < work || r.cycles(churn)+slack < issued/rate {
		r.Fatalf("%v operations took %v instructions and %v cycles, at %v a cycle on %v lanes", work, issued, r.cycles(churn), rate, lanes)
	}
}
