-- Turns a nut, and floats it up and down.
local Bob = { height = 0.12 }

function Bob:update(cx: Context)
	cx:set_position(vec3(0, self.height * math.sin(3 * cx.time:elapsed()), 0))
	cx:rotate("super_local", vec3(0, 1, 0), 2 * cx.dt)
end

return Bob
