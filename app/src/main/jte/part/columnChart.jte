@import dev.loadlock.app.web.console.ColumnChart
@import dev.loadlock.app.web.console.Links
@param ColumnChart chart
<figure class="chart spark">
  <figcaption>${chart.measure()}, up to ${chart.scale()}</figcaption>
  <svg role="img" aria-label="${chart.description()}">
    @for(ColumnChart.Point point : chart.points())
      <a href="${Links.run(point.run().id())}" tabindex="-1" class="${point.tone()}">
        <title>${chart.describe(point)}</title>
        <rect class="slot" x="${chart.left(point, 0)}" width="${chart.width(1)}" height="100%"/>
        <rect x="${chart.left(point, 0.15)}" width="${chart.width(0.7)}" y="${chart.top(point)}" height="${chart.height(point)}" rx="1"/>
        @if(point.isBlocked())
          <text class="mark" x="${chart.left(point, 0.5)}" y="-2" text-anchor="middle">▼</text>
        @endif
      </a>
    @endfor
  </svg>
</figure>
