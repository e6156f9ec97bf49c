package dram

import (
	"testing"

	"clsim/mem"
)

func TestAPinnedStreamGetsOneChannelsBandwidthAndWholeRows(t *testing.T) {
	const streamed, rowBytes = 1 << 20, 8 << 10
	read := func(pinned bool) (bytesPerSecond float64, activates int64) {
		p := standard(t, "ddr3")
		p.Channels, p.Interleave, p.Refresh = 2, 1024, false
		r := newRig(t, p)
		if pinned && !r.Pin(0, streamed, 1) {
			t.Fatal("there is no room")
		}
		r.stream(streamed/64, 64, sequential(mem.Read, 64, 64))
		r.engine.Run()
		return streamed / float64(r.client.Now()) * float64(p.Clock), r.counters().Activates
	}
	if rate, activates := read(true); rate < 0.97*12.8e9 || rate > 12.8e9 || activates != streamed/rowBytes {
		t.Errorf("pinned: %.4g bytes a second with %d activates", rate, activates)
	}
	if rate, _ := read(false); rate < 0.9*25.6e9 {
		t.Errorf("interleaved: %.4g bytes a second", rate)
	}
}

func TestPinnedRangesShareNoRowsAndFillTheirChannelOnly(t *testing.T) {
	const half = 256 << 10
	p := standard(t, "ddr3")
	p.Size, p.Channels = 4*half, 2
	r := newRig(t, p)
	if !r.Pin(0, half, 1) || !r.Pin(half, half, 1) || r.Pin(2*half, 128, 1) || !r.Pin(2*half, half, 0) {
		t.Fatal("a channel does not hold exactly half of the memory")
	}
	held := map[location]mem.Bytes{}
	for addr := mem.Address(0); addr < 2*half; addr += 64 {
		held[r.addresses.locate(addr)] += 64
	}
	for where, bytes := range held {
		if where.channel != 1 || bytes != p.RowSize {
			t.Fatalf("%+v holds %d bytes", where, bytes)
		}
	}
}
