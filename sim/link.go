package sim

import akita "github.com/sarchlab/akita/v3/sim"

// A Link carries values from one domain to another, in order, as Akita messages between two
// Akita ports. A value arrives in the receiver's first cycle that starts at or after its sending.
type Link[T any] struct {
	wire    wire
	out, in akita.Port
	receive func(T)
}

// NewLink gives both domains a port of that name, which follows Akita's rules, as in
// "Commands[0]". The receiving domain calls receive with each value.
func NewLink[T any](name string, from, to *Domain, receive func(T)) *Link[T] {
	l := &Link[T]{wire: wire{to: to}, receive: receive}
	l.out, l.in = from.newPort(name, &l.wire), to.newPort(name, &l.wire)
	return l
}

func (d *Domain) newPort(name string, w *wire) akita.Port {
	port := akita.NewLimitNumMsgPort(d, 1, d.Name()+"."+name)
	d.AddPort(name, port)
	w.PlugIn(port, 0)
	return port
}

// Send sends a value. It is called from the sending domain or between runs.
func (l *Link[T]) Send(value T) {
	_ = l.out.Send(&message[T]{ // a wire never refuses
		meta: akita.MsgMeta{
			ID: akita.GetIDGenerator().Generate(), Src: l.out, Dst: l.in, SendTime: l.wire.to.engine.now.akita(),
		},
		value: value, receive: l.receive,
	})
}

type message[T any] struct {
	meta    akita.MsgMeta
	value   T
	receive func(T)
}

func (m *message[T]) Meta() *akita.MsgMeta { return &m.meta }
func (m *message[T]) open()                { m.receive(m.value) }

// wire is an Akita connection that delivers from the receiver's timing wheel. Akita's own
// connections tick in float time, which would make the order of arrivals a matter of rounding.
type wire struct {
	akita.HookableBase
	to *Domain
}

func (w *wire) Send(msg akita.Msg) *akita.SendError {
	w.to.Schedule(w.to.Now(), WakeFunc(func() {
		msg.Meta().RecvTime = w.to.engine.now.akita()
		_ = msg.Meta().Dst.Recv(msg) // the port is empty: a domain takes each message at once
	}))
	return nil
}

func (w *wire) CanSend(akita.Port) bool                      { return true }
func (w *wire) PlugIn(port akita.Port, _ int)                { port.SetConnection(w) }
func (w *wire) Unplug(port akita.Port)                       { port.SetConnection(nil) }
func (w *wire) NotifyAvailable(akita.VTimeInSec, akita.Port) {}
