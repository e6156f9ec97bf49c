package exec

// Full reports that pointers have no number left for another buffer.
func (m *Memory) Full() bool { return len(m.objects) >= firstLaunchObject }

// Next is the pointer that Add will give.
func (m *Memory) Next() Pointer { return Pointer(len(m.objects)) << offsetBits }

// Remove forgets a buffer's data. Its number is not used again, so a pointer that outlives it faults.
func (m *Memory) Remove(p Pointer) {
	number, _ := p.split()
	o := &m.objects[number]
	o.data, o.size = nil, 0
}
