package cache

import (
	"slices"

	"clsim/internal/param"
	"clsim/mem"
)

const maxStreams = 256

func (p *Params) checkPrefetch(c *param.Checker) {
	if f := p.Prefetch; f.Streams != 0 {
		param.Range(c, "prefetch.streams", f.Streams, 0, maxStreams)
		param.Range(c, "prefetch.distance", f.Distance, 1, maxMSHRs)
		param.Range(c, "prefetch.degree", f.Degree, 1, f.Distance)
		param.PowerOfTwo(c, "prefetch.page", f.Page, 2*p.Line, 1<<30)
		c.Require(p.Partitions.Count == 1, "prefetch.streams", "is set but a cache with partitions has no prefetcher")
	} else { // they may stay, for a sweep that turns the prefetcher off
		param.Range(c, "prefetch.distance", f.Distance, 0, maxMSHRs)
		param.Range(c, "prefetch.degree", f.Degree, 0, maxMSHRs)
		param.Range(c, "prefetch.page", f.Page, 0, 1<<30)
	}
}

// A streamer is a port with a prefetcher. Other ports pay nothing for it.
type streamer struct {
	*port
	pageShift uint8    // from a line's number to its page's
	pages     []uint64 // of the streams, plus one
	streams   []stream
	oldest    int
}

// A stream is the accesses to one page, as line numbers.
type stream struct {
	last, ahead int64 // the latest that was read, and the furthest that was fetched
	step        int64 // 1 or -1 once it has moved
}

func newStreamer(p *port) *streamer {
	f := p.cache.prefetch
	return &streamer{
		port: p, pageShift: log2(f.Page) - p.cache.lineShift,
		pages: make([]uint64, f.Streams), streams: make([]stream, f.Streams),
	}
}

// Access implements mem.Port.
func (s *streamer) Access(r *mem.Request) {
	asked := *r
	s.port.Access(r)
	if asked.Kind == mem.Read {
		for first, last := s.cache.lines(&asked); first <= last; first++ {
			s.follow(int64(first), &asked)
		}
	}
}

func (s *streamer) follow(line int64, r *mem.Request) {
	c, page := s.cache, line>>s.pageShift
	i := slices.Index(s.pages, uint64(page+1))
	if i < 0 {
		s.pages[s.oldest], s.streams[s.oldest] = uint64(page+1), stream{last: line}
		s.oldest = (s.oldest + 1) % len(s.pages)
		return
	}
	t, distance := &s.streams[i], int64(c.prefetch.Distance)
	moved := line - t.last
	if t.last = line; moved == 0 {
		return
	}
	step := max(-1, min(moved, 1))
	if step != t.step || moved*step > distance {
		t.step, t.ahead = step, line
		return
	}
	if (t.ahead-line)*step < 0 {
		t.ahead = line
	}
	for range c.prefetch.Degree {
		next := t.ahead + step
		if (next-line)*step > distance || next>>s.pageShift != page || !c.fetchEarly(uint64(next), r) {
			return
		}
		t.ahead = next
	}
}

// fetchEarly brings in a line that r is likely to be followed by. It reports false if that would
// have to wait for a register.
func (c *Cache) fetchEarly(number uint64, r *mem.Request) bool {
	at := c.index.place(number)
	e := c.tags.find(at, false)
	if e.line != nil && e.valid == c.wholeLine {
		return true
	}
	g := &c.banks[at.bank].mshrs
	if g.first != nil || !g.freeBy(r.Start) && len(g.free) == int(g.limit) {
		return false
	}
	var a access
	c.begin(&a, r, number)
	a.reply = &c.unawaited
	if e.line == nil {
		e = c.replace(&a, at)
	}
	a.count.Prefetches++
	c.fill(&a, at, e, c.wholeLine&^e.valid)
	return true
}
