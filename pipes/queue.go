package pipes

// A queue is a ring that grows. Its elements keep the number they were pushed under, from head
// up to tail, and a pointer to one is good until the next push.
type queue[T any] struct {
	items      []T // a power of two of them
	head, tail uint64
}

func (q *queue[T]) empty() bool { return q.head == q.tail }

func (q *queue[T]) full() bool { return q.tail-q.head == uint64(len(q.items)) }

func (q *queue[T]) at(i uint64) *T { return &q.items[i&uint64(len(q.items)-1)] }

// push adds an element, which the caller must set.
func (q *queue[T]) push() *T {
	if q.full() {
		old := *q
		q.items = make([]T, max(4, 2*len(old.items)))
		for i := q.head; i < q.tail; i++ {
			*q.at(i) = *old.at(i)
		}
	}
	q.tail++
	return q.at(q.tail - 1)
}

func (q *queue[T]) pop() *T {
	q.head++
	return q.at(q.head - 1)
}
