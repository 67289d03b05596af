// The rasters that atlas.c packs: their values at a place, and their picture in a view.
"use strict";
const NONE = 0, UNKNOWN = 1, FIRST = 2; // codes

class Rasters {
  constructor(data) {
    this.data = data;
    this.grids = data.grids.sort((a, b) => a.cell - b.cell); // the finest first
    this.spherical = this.grids[0].spherical;
    this.floods = Object.keys(data.layers).filter((title) => data.layers[title].kind === "flood");
  }

  static async unpack(raster) {
    const text = atob(raster.codes), bytes = new Uint8Array(text.length);
    for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const planes = new Uint8Array(await new Response(stream).arrayBuffer());
    const count = planes.length / 2, cells = new Uint16Array(count);
    for (let k = 0, code = 0; k < count; k++) cells[k] = code = (code + planes[k] + 256 * planes[count + k]) & 65535;
    raster.cells = cells;
  }

  // The flood whose edge is drawn over a layer: its own, or else the one that has a button.
  floodOf(title) {
    const { kind, apart } = this.data.layers[title];
    return kind === "flood" && !apart ? title : this.floods.find((flood) => this.data.layers[flood].button);
  }

  async load(title) {
    const wanted = this.grids.flatMap((grid) => [grid.bed, grid.land, grid.rasters[title], grid.rasters[this.floodOf(title)]]);
    await Promise.all(wanted.filter(Boolean).map((raster) => (raster.ready ??= Rasters.unpack(raster))));
  }

  // NaN where there is none, and Infinity where it is unknown.
  static value(raster, index) {
    const code = raster.cells[index];
    return code === NONE ? NaN : code === UNKNOWN ? Infinity : raster.least + raster.step * (code - FIRST);
  }

  // In the grid's pixels, or -1 outside it.
  column(grid, x) {
    const east = x - grid.west - (this.spherical ? 360 * Math.floor((x - grid.west) / 360) : 0);
    return east >= 0 && east < grid.east - grid.west ? Math.min(east / grid.dx, grid.nx - 1e-3) : -1;
  }

  row(grid, y) {
    return y >= grid.south && y < grid.north ? Math.min((y - grid.south) / grid.dy, grid.ny - 1e-3) : -1;
  }

  // At every pair of xs and ys, a layer's value and the finest grid. What floods is never taken from a coarser grid,
  // and is unknown on land of which the finest cannot tell. The other main layers leave plain the land of coarse cells.
  sample(title, xs, ys) {
    const values = new Float64Array(xs.length * ys.length).fill(NaN), owners = new Int16Array(values.length).fill(-1);
    const layer = this.data.layers[title];
    for (let at = this.grids.length - 1; at >= 0; at--) {
      const grid = this.grids[at], raster = grid.rasters[title];
      const hides = !raster && layer?.onLand, isAshore = layer?.button && !layer.onLand && grid.coarse;
      const columns = Int32Array.from(xs, (x) => Math.floor(this.column(grid, x)));
      const first = columns.findIndex((i) => i >= 0), last = columns.findLastIndex((i) => i >= 0);
      for (let j = 0; first >= 0 && j < ys.length; j++) {
        const row = Math.floor(this.row(grid, ys[j]));
        for (let i = first; row >= 0 && i <= last; i++) {
          if (columns[i] < 0) continue;
          const index = row * grid.nx + columns[i], pixel = j * xs.length + i;
          owners[pixel] = at;
          if (hides) values[pixel] = Rasters.isLand(grid, index) || grid.bed.cells[index] === NONE ? Infinity : NaN;
          else if (isAshore && Rasters.isLand(grid, index)) values[pixel] = NaN;
          else if (raster) values[pixel] = Rasters.value(raster, index);
        }
      }
    }
    return { values, owners };
  }

  static isLand(grid, index) {
    return Rasters.value(grid.land, index) > 0.5;
  }

  // The slope toward a sun in the north-west, as a share of the grid's usual slope. It is bilinear between pixels.
  static shade(grid, column, row) {
    const { nx, ny } = grid;
    if (!grid.slopes) {
      const at = (i, j) => grid.bed.cells[Math.min(Math.max(j, 0), ny - 1) * nx + Math.min(Math.max(i, 0), nx - 1)];
      const slopes = new Float32Array(nx * ny);
      let sum = 0;
      for (let j = 0, k = 0; j < ny; j++) {
        for (let i = 0; i < nx; i++, k++) {
          const east = at(i + 1, j), west = at(i - 1, j), south = at(i, j - 1), north = at(i, j + 1);
          sum += Math.abs((slopes[k] = east && west && south && north ? east - west + south - north : 0));
        }
      }
      const usual = (2 * sum) / slopes.length + 4;
      grid.slopes = slopes.map((slope) => slope / (usual + Math.abs(slope)));
    }
    const x = Math.max(column - 0.5, 0), y = Math.max(row - 0.5, 0), i = Math.floor(x), j = Math.floor(y);
    const k = j * nx + i, east = i + 1 < nx ? 1 : 0, north = j + 1 < ny ? nx : 0, s = grid.slopes;
    const below = s[k] + (x - i) * (s[k + east] - s[k]), above = s[k + north] + (x - i) * (s[k + north + east] - s[k + north]);
    return below + (y - j) * (above - below);
  }

  // The canvas gets a pixel for each of xs and ys. `scaleOf` gives the ends of the ramp for the layer's values there.
  // Says whether any is hatched.
  paint(canvas, title, xs, ys, scaleOf) {
    const LAND = 0xd9d6c9, SEA = 0xe3eef5, BLANK = 0xffffff, HATCH = 0x666666, COAST = 0x39434d, INUNDATION = 0xe0001b;
    const width = xs.length, { values, owners } = this.sample(title, xs, ys);
    const floods = this.floodOf(title) === title ? values : this.sample(this.floodOf(title), xs, ys).values;
    const { low, high } = scaleOf(values), ramp = this.data.ramps[this.data.layers[title].ramp], top = ramp.length - 1;
    const columns = this.grids.map((grid) => Float64Array.from(xs, (x) => this.column(grid, x)));
    const image = new ImageData(width, ys.length), rgba = image.data;
    const kinds = new Uint8Array(values.length); // 0 outside, 1 sea, 2 dry land, 3 flooded land
    const isLimit = (a, b) => kinds[a] * kinds[b] === 6 && floods[a] !== Infinity && floods[b] !== Infinity;
    let isHatched = false;
    for (let j = 0, k = 0; j < ys.length; j++) {
      const rows = this.grids.map((grid) => this.row(grid, ys[j]));
      for (let i = 0; i < width; i++, k++) {
        if (owners[k] < 0) continue;
        const grid = this.grids[owners[k]], column = columns[owners[k]][i], row = rows[owners[k]];
        const index = Math.floor(row) * grid.nx + Math.floor(column), value = values[k];
        const isInactive = grid.bed.cells[index] === NONE;
        const kind = (kinds[k] = isInactive ? 0 : Number.isFinite(floods[k]) ? 3 : Rasters.isLand(grid, index) ? 2 : 1);
        const left = (i && kinds[k - 1]) || kind, above = (j && kinds[k - width]) || kind;
        let colour = [BLANK, SEA, LAND, LAND][kind], relief = [0, 0.08, 0.3, 0.3][kind];
        if (Number.isFinite(value)) {
          colour = ramp[Math.round(top * Math.min(Math.max((value - low) / (high - low), 0), 1))];
          relief = 0;
        } else if ((value === Infinity || isInactive) && (i + j) % 7 === 0) {
          colour = HATCH;
          isHatched = true;
        }
        if (isLimit(k, i ? k - 1 : k) || isLimit(k, j ? k - width : k)) colour = INUNDATION;
        else if (kind && ((kind === 1) !== (left === 1) || (kind === 1) !== (above === 1))) colour = COAST;
        const light = relief ? 1 + relief * Rasters.shade(grid, column, row) : 1;
        rgba[4 * k] = (colour >> 16) * light;
        rgba[4 * k + 1] = ((colour >> 8) & 255) * light;
        rgba[4 * k + 2] = (colour & 255) * light;
        rgba[4 * k + 3] = 255;
      }
    }
    Object.assign(canvas, { width, height: ys.length }).getContext("2d").putImageData(image, 0, 0);
    return isHatched;
  }
}
