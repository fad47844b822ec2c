"""Shows Plotly's figures on a Jupyter server that may lack its extension, with no network.

Plotly's own way keeps its library in the first figure's output, which is lost when that cell is run again. Here the
set-up cell holds it, and shows it anew each time.
"""

import base64
import gzip
import secrets
from typing import Any

import plotly.io
import plotly.offline
from IPython.core.getipython import get_ipython
from IPython.display import HTML, display
from plotly.io.base_renderers import MimetypeRenderer

LIBRARY = """<script>
window.PlotlyConfig = {MathJaxConfig: "local"};
if (!window.gdkitPlotly) {
  const packed = new Blob([Uint8Array.from(atob("%s"), (byte) => byte.charCodeAt(0))]);
  window.gdkitPlotly = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text()
    .then((code) => { new Function("define", "module", "exports", code).call(window); return window.Plotly; });
}
</script>"""
FIGURE = """<div id="%(id)s" style="height: %(height)dpx">To see this picture, run the set-up cell again.</div>
<script>
(async () => {
  const place = document.getElementById("%(id)s");
  while (!window.gdkitPlotly || !place.clientWidth) await new Promise((resume) => setTimeout(resume, 200));
  place.textContent = "";
  (await window.gdkitPlotly).newPlot(place, {...%(figure)s, config: {responsive: true}});
})();
</script>"""


class FromTheSetUpCell(MimetypeRenderer):
    """This renders a figure with the copy of Plotly that the set-up cell holds."""

    def to_mimebundle(self, figure: dict[str, Any]) -> dict[str, str]:
        text = plotly.io.to_json(figure, validate=False).replace("<", "\\u003c")
        height = figure.get("layout", {}).get("height") or 450
        return {"text/html": FIGURE % dict(id=f"figure-{secrets.token_hex(8)}", height=height, figure=text)}


def show_pictures_anywhere() -> None:
    if "google.colab" in str(get_ipython()):
        plotly.io.renderers.default = "colab"
        return
    packed = gzip.compress(plotly.offline.get_plotlyjs().encode(), compresslevel=4)
    display(HTML(LIBRARY % base64.b64encode(packed).decode()))
    plotly.io.renderers["gdkit"] = FromTheSetUpCell()
    plotly.io.renderers.default = "plotly_mimetype+gdkit"  # a server that has the extension takes the first
