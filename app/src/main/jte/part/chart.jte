@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.RowChart
@param RowChart chart
!{var bars = chart.bars();}
@if(bars.isEmpty())
  @template.part.empty(icon = "table", title = "Nothing to draw yet", content = @`Each run adds a bar for the rows that it staged.`)
@else
  <figure class="chart">
    <svg role="img" aria-label="${chart.description()}">
      @for(RowChart.Tick tick : chart.ticks())
        <line class="grid" x1="0" x2="100%" y1="${tick.y()}" y2="${tick.y()}"/>
        <text x="-8" y="${tick.y()}" dy="4" text-anchor="end">${tick.label()}</text>
      @endfor
      @for(RowChart.Bar bar : bars)
        <a href="${Links.run(bar.run().id())}" tabindex="-1" class="${bar.tone()}">
          <title>${bar.description()}</title>
          <rect class="slot" x="${bar.at(0)}" width="${bar.width(1)}" height="100%"/>
          <rect x="${bar.at(0.15)}" width="${bar.width(0.7)}" y="${bar.top()}" height="${bar.height()}" rx="2"/>
          @if(bar.isFailed())
            <text class="mark" x="${bar.at(0.5)}" y="-8" text-anchor="middle">${bar.isBlocked() ? "▼" : "×"}</text>
          @elseif(bar.isRestore())
            <text class="mark" x="${bar.at(0.5)}" y="-8" text-anchor="middle">↺</text>
          @endif
        </a>
        @if(bar.limit().isPresent())
          <line class="limit" x1="${bar.at(0)}" x2="${bar.at(1)}" y1="${bar.limit().get()}" y2="${bar.limit().get()}"/>
        @endif
      @endfor
      <text x="0" y="100%" dy="18">${chart.firstDate()}</text>
      <text x="100%" y="100%" dy="18" text-anchor="end">${chart.lastDate()}</text>
    </svg>
    <figcaption>
      <span class="key">Published</span>
      <span class="key bad">Blocked ▼ or failed ×</span>
      @if(bars.stream().anyMatch(bar -> bar.isRestore() || bar.run().disposition().undone()))
        <span class="key undone">Undone</span>
        <span class="key good">Restored ↺</span>
      @endif
      @if(bars.stream().anyMatch(bar -> bar.limit().isPresent()))
        <span class="key dashed">Fewest rows that today's delete ratio (${chart.limit().get().toString()}) allows</span>
      @endif
    </figcaption>
  </figure>
@endif
