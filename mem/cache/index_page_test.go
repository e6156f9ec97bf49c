package cache

import "testing"

func TestAPagedIndexFindsEachLineAgain(t *testing.T) {
	p := (&Params{Size: 50 << 20, Ways: 20, Line: 128, Banks: 80, Interleave: 512, Index: hashed, Page: 2 << 20}).withDefaults()
	x := newIndexer(&p)
	for line := uint64(0); line < 1<<30; line += 40_961 {
		if got := x.number(x.place(line)); got != line {
			t.Fatalf("line %d comes back as %d", line, got)
		}
	}
}
