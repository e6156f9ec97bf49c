// Package cache times one level of cache. It keeps tags and queues, and no data.
package cache

import (
	"clsim/mem"
	"clsim/sim"
)

// A Cache is one instance of a level.
type Cache struct{ next mem.Port }

// New builds a cache from parameters that have passed Check.
func New(p Params, index int, domain *sim.Domain, next mem.Port) *Cache { return &Cache{next} }

// Port is the port for one of the cache's clients.
func (c *Cache) Port(client, clients int) mem.Port { return c.next }
