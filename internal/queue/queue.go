// Package queue is a first-in, first-out queue that allocates only when it grows.
package queue

// A Queue keeps its elements under the numbers they were pushed under, from Head up to Tail. A
// pointer to one is good until the next push. The zero value is empty.
type Queue[T any] struct {
	items      []T // a power of two of them
	Head, Tail uint64
}

// Empty reports whether there are no elements.
func (q *Queue[T]) Empty() bool { return q.Head == q.Tail }

// Full reports whether the next push must allocate.
func (q *Queue[T]) Full() bool { return q.Len() == len(q.items) }

// Len is the number of elements.
func (q *Queue[T]) Len() int { return int(q.Tail - q.Head) }

// At is the element of that number.
func (q *Queue[T]) At(i uint64) *T { return &q.items[i&uint64(len(q.items)-1)] }

// Front is the oldest element.
func (q *Queue[T]) Front() *T { return q.At(q.Head) }

// Push adds an element, which the caller must set.
func (q *Queue[T]) Push() *T {
	if q.Full() {
		q.grow()
	}
	q.Tail++
	return q.At(q.Tail - 1)
}

func (q *Queue[T]) grow() {
	old := *q
	q.items = make([]T, max(4, 2*len(old.items)))
	for i := q.Head; i < q.Tail; i++ {
		*q.At(i) = *old.At(i)
	}
}

// Pop removes the oldest element.
func (q *Queue[T]) Pop() *T {
	q.Head++
	return q.At(q.Head - 1)
}
