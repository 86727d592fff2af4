-- Plants trees round the meadow.
local ring = require("./ring")

local Woods = { trees = 36 }

function Woods:ready(cx: Context)
	for at = 1, self.trees do
		local direction = ring.point(at, self.trees, 1)
		-- Out to the edge of a square, and a little beyond it.
		local distance = cx.random:range(12.5, 14.5) / math.max(math.abs(direction.x), math.abs(direction.z))
		local tree = cx:spawn("./scenes/tree.nut", cx:me())
		tree:set_position(direction * distance)
		tree:set_scale(vector.one * cx.random:range(0.8, 1.3))
	end
end

return Woods
