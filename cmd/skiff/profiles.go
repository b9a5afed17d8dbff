package main

import (
	"strconv"
	"time"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cmd/internal/config"
)

func namedProfiles(c *config.Config) []launch.Profile {
	profiles := make([]launch.Profile, len(c.Profiles))
	for i, p := range c.Profiles {
		var endpoints []string
		if p.Endpoint != "" {
			endpoints = append(endpoints, p.Endpoint)
		}
		if local := "http://127.0.0.1:" + strconv.Itoa(p.Port); p.Port != 0 && local != p.Endpoint {
			endpoints = append(endpoints, local)
		}
		profiles[i] = launch.Profile{
			Name: p.Name, Endpoints: endpoints, Executable: p.ExecutablePath,
			UserDataDir: p.UserDataDir, Directory: p.ProfileDirectory, IsolateOnLock: p.IsolateOnLock,
		}
	}
	return profiles
}

func pacing(c *config.Config) launch.Pacing {
	if !c.Pacing {
		return launch.Pacing{}
	}
	return launch.Pacing{Min: time.Duration(c.PaceMin) * time.Millisecond, Max: time.Duration(c.PaceMax) * time.Millisecond}
}
