-- Serves the title's buttons, and those of a round that is paused or over.
local Menu = { can_toggle = false }

local function show(cx: Context, is_shown: boolean)
	cx:set("visible", is_shown)
	cx:set("selected", 0)
	cx:set_paused(is_shown)
end

function Menu:update(cx: Context)
	if self.can_toggle and cx.input:pressed("pause") then
		show(cx, not cx:get("visible"))
	end
end

function Menu:on_over(cx: Context, verdict: string)
	self.can_toggle = false
	cx:find("Heading"):set("text", verdict)
	cx:find("Resume"):set("visible", false)
	show(cx, true)
end

function Menu:on_pressed(cx: Context, pressed: Pressed)
	if pressed.name == "Resume" then
		show(cx, false)
	elseif pressed.name == "Play" then
		cx:restart_state("play")
	elseif pressed.name == "Quit" then
		cx:quit()
	end
end

return Menu
