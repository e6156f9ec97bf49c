package host

import (
	"slices"
	"testing"
)

func TestAColdCopyReadsEachLineOnceFromDRAM(t *testing.T) {
	r := newRig(t, Options{})
	r.start("copy", 4096, r.buffer(4096), r.buffer(4096))
	result := r.finish()
	s, dram := result.Summary, result.Totals.Memories[0]
	equal(t, "bytes read", s.DRAMReadBytes, 4*4096)
	equal(t, "lines read", result.Totals.Caches[0].Reads, 4*4096/64)
	equal(t, "hit rates", [2]float64{*s.L1ReadHitRate, *s.LLCReadHitRate}, [2]float64{})
	equal(t, "the last cache's size", s.LLCBytes, 2<<20)
	equal(t, "the pipes' hit rate", s.PipeReadHitRate, nil)
	equal(t, "bandwidth", *dram.Bandwidth, 4*4096/s.Seconds)
	equal(t, "the peak in GB/s", int(*dram.Bandwidth / *dram.Load / 1e9 + 0.5), 512)
	equal(t, "wavefronts", result.Totals.Wavefronts, 4096/64)
}

func TestAWarmUpFillsTheCacheButStaysOutOfTheTotals(t *testing.T) {
	r := newRig(t, Options{})
	q, l := r.queue(), r.launch("copy", 4096, r.buffer(4096), r.buffer(4096))
	for _, l.Unmeasured = range []bool{true, false, false} {
		r.enqueue(q, l)
	}
	result := r.finish()
	s, launches := result.Summary, result.Launches
	equal(t, "the warm-up's bytes", launches[0].Memories[0].ReadBytes, 4*4096)
	equal(t, "bytes read", s.DRAMReadBytes, 0)
	equal(t, "the last cache's hit rate", *s.LLCReadHitRate, 1)
	equal(t, "cycles", s.Cycles, *launches[2].EndCycle-*launches[1].StartCycle)
	equal(t, "instructions", s.WaveInstructions, 2*launches[0].WaveInstructions)
	equal(t, "lines read", result.Totals.Caches[0].Reads, 2*4*4096/64)
}

func TestPacketsComeFromTheCacheOnlyIfThePipeFitsIt(t *testing.T) {
	hitRate := func(cache string) float64 {
		r := newRig(t, Options{}, "caches.l2.size="+cache)
		link, q := r.pipe("link", 1<<16), r.queue()
		r.enqueue(q, r.launch("produce", 1<<16, link))
		r.enqueue(q, r.launch("consume", 1<<16, link, r.buffer(1)))
		s := r.finish().Summary
		equal(t, "the pipe's bytes", s.PipeBytes, 256<<10)
		return *s.PipeReadHitRate
	}
	equal(t, "the rate in a big cache", hitRate("2MiB"), 1)
	if rate := hitRate("32KiB"); rate > 1.0/8 {
		t.Errorf("a cache of an eighth of the pipe gave a rate of %v", rate)
	}
}

func TestPacketsLeftInAPipeAreCountedAndDrawAWarning(t *testing.T) {
	r := newRig(t, Options{})
	link, q := r.pipe("link", 64), r.queue()
	fill := r.launch("produce", 64, link)
	fill.Unmeasured = true
	r.enqueue(q, fill)
	r.enqueue(q, r.launch("add", 1, r.buffer(1), uintArg(1)))
	r.enqueue(q, r.launch("consume", 24, link, r.buffer(1)))
	result := r.finish()
	p, consume := result.Pipes["link"], result.Launches[2]
	equal(t, "written, read, unread and peak", [4]int64{p.Written, p.Read, result.Summary.PacketsUnread, p.PeakFill}, [4]int64{0, 24, 40, 64})
	equal(t, "the warm-up's packets", result.Launches[0].Pipes["link"].Written, 64)
	if p.FullCycles < 2000 || p.FullCycles > *consume.EndCycle-*consume.StartCycle {
		t.Errorf("full for %d cycles, not from the reader's start to its first read", p.FullCycles)
	}
	if !slices.Equal(result.Warnings, []string{"pipe link: 40 packets left unread"}) {
		t.Errorf("warnings: %q", result.Warnings)
	}
}
