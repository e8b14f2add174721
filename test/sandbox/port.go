package sandbox

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
)

// The kernel gives ports from 32768 up to outgoing connections. A server on one of
// those can find its port taken when it restarts, so the tests' servers stay below.
const (
	firstPort = 10000
	portCount = 22000
)

// givenPorts keeps a port for its server, also while that server is stopped.
var givenPorts sync.Map

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress() (string, error) {
	const tries = 100
	for range tries {
		port := firstPort + rand.IntN(portCount)
		_, alreadyGiven := givenPorts.LoadOrStore(port, true)
		if alreadyGiven {
			continue
		}
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		if err == nil {
			return listener.Addr().String(), listener.Close()
		}
	}
	return "", errors.New("no free port was found on loopback")
}
