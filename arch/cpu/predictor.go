package cpu

// A predictor has a counter for each branch, and a tagged table by branch and history for the
// cases in which that counter has been wrong.
type predictor struct {
	plain   []counter
	special []exception
	history uint64 // a mask
}

// A counter guesses taken if it is not negative.
type counter int8

func (c *counter) learn(taken bool) {
	if taken {
		*c = min(*c+1, 1)
	} else {
		*c = max(*c-1, -2)
	}
}

type exception struct {
	tag uint16 // odd
	counter
}

func newPredictor(p *Predictor) predictor {
	return predictor{make([]counter, p.Entries), make([]exception, p.Entries), 1<<p.History - 1}
}

// misses guesses, learns the outcome, and reports whether the guess was wrong.
func (p *predictor) misses(branch int, history *uint64, taken bool) bool {
	const golden = 0x9e3779b97f4a7c15
	hash := (*history&p.history ^ uint64(branch)*golden) * golden
	hash = (hash ^ hash>>32) * golden
	last := len(p.plain) - 1
	plain, special, tag := &p.plain[branch&last], &p.special[int(hash>>48)&last], uint16(hash>>32)|1
	if *history *= 2; taken {
		*history++
	}
	guess := *plain >= 0
	plain.learn(taken)
	switch {
	case special.tag == tag:
		guess = special.counter >= 0
		special.learn(taken)
	case guess != taken && taken:
		*special = exception{tag, 0}
	case guess != taken:
		*special = exception{tag, -1}
	}
	return guess != taken
}
