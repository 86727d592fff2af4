-- Plants trees round the meadow.
local ring = require("./ring")

local Woods = { trees = 36 }

function Woods:ready(cx: Context)
	for at = 1, self.trees do
		local way = ring.point(at, self.trees, 1)
		-- Out to the edge of a square, and a little beyond it.
		local reach = cx.random:range(12.5, 14.5) / math.max(math.abs(way.x), math.abs(way.z))
		local tree = cx:spawn("./scenes/tree.nut", cx:me())
		tree:set_position(way * reach)
		tree:set_scale(vector.one * cx.random:range(0.8, 1.3))
	end
end

return Woods
