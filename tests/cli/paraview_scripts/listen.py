"""usage: pvpython listen.py PORT. As ParaView's window would, it pauses a job and lets it go on."""

import os
import sys
import time

from paraview import live


def say(*words):
    # pvpython's own stdout ignores a flush.
    os.write(1, (" ".join(map(str, words)) + "\n").encode())


def serve(seconds, until=lambda: False):
    end = time.monotonic() + seconds
    while time.monotonic() < end and not until():
        live.ProcessServerNotifications()
        time.sleep(0.01)


link = live.ConnectToCatalyst("localhost", int(sys.argv[1]))
say("listening")
serve(120, until=lambda: link.GetInsituProxyManager().GetNumberOfProxies("sources") > 0)
grid = live.ExtractCatalystData(link, "grid")


def arrays():
    grid.SMProxy.MarkModified(grid.SMProxy)
    grid.UpdatePipeline()
    return set(grid.PointData.keys())


serve(30, until=arrays)
say("arrays", *sorted(arrays()))

live.PauseCatalyst(link, True)
serve(2)
paused_at = link.GetTimeStep()
serve(2)
say("paused", link.GetTimeStep() == paused_at)

live.PauseCatalyst(link, False)
serve(60, until=lambda: link.GetTimeStep() > paused_at)
say("went on", link.GetTimeStep() > paused_at)
